(* Definition 2 as a gap: every hypothesis that the target rejects is beaten by a fixed amount. *)
Require Import Reals Classical Lra Psatz.
Require Import Calibration.Defs Calibration.Vectors.
Open Scope R_scope.

Definition has_risk (l : loss) f x eta c := forall r, risk_at_most l f x eta r <-> c <= r.

(* Where the inner risks c and their infimum m are real numbers, [within] is the inequality of Definition 2. *)
Lemma within_literally (H : family) l x eta c m delta f : (forall g, H g -> has_risk l g x eta (c g)) ->
  is_lub (fun b => forall g, H g -> b <= c g) m -> H f -> within H l x eta delta f <-> c f < m + delta.
Proof.
  intros Risk [Greatest Lower] Hf. split.
  - intros (r & b & Fr & Near & Below). apply Risk in Fr; [| easy]. enough (b <= m) by lra.
    apply Greatest. intros g Hg. apply (Below g); [easy | apply Risk; (easy || lra)].
  - intros Near. exists (c f), m. split; [apply Risk; (easy || lra) | split; [easy |]].
    intros g s Hg Gs. apply Risk in Gs; [| easy]. apply Lower. intros b Below. specialize (Below g Hg). lra.
Qed.

(* The same gap, among numbers that stand for hypotheses. *)
Definition gap {A} (P Bad : A -> Prop) (c : A -> R) :=
  exists delta, delta > 0 /\ forall a, P a -> Bad a -> exists b, P b /\ c b + delta <= c a.

(* There is no gap if the bad ones come as low as any. *)
Lemma no_gap {A} (P Bad : A -> Prop) c a0 m : P a0 -> (forall a, P a -> m <= c a) ->
  (forall a e, P a -> e > 0 -> exists b, P b /\ Bad b /\ c b <= c a + e) -> ~ gap P Bad c.
Proof.
  intros P0 Below Matched (delta & Hd & Gap).
  destruct (completeness (fun y => exists a, P a /\ y = - c a)) as (s & Upper & Least).
  { exists (- m). intros y (a & Pa & ->). specialize (Below a Pa). lra. }
  { now exists (- c a0), a0. }
  enough (s <= s - delta / 2) by lra. apply Least. intros y (a & Pa & ->).
  destruct (Matched a (delta / 2) Pa) as (b & Pb & Bb & Near); [lra |].
  destruct (Gap b Pb Bb) as (b' & Pb' & Beats). assert (- c b' <= s) by (apply Upper; now exists b'). lra.
Qed.

Section Input.
Variables (d : nat) (gamma : R) (H : family) (l : loss) (x : vec) (eta : R).
Hypotheses (Hgamma : 0 <= gamma) (Heta : 0 <= eta <= 1).

Definition positive (f : vec -> R) := forall z, ball d gamma x z -> 0 < f z.
Definition negative (f : vec -> R) := forall z, ball d gamma x z -> f z < 0.

Definition calibrated_at := forall eps, eps > 0 -> exists delta, delta > 0 /\
  forall f, H f -> within H l x eta delta f -> within H (adversarial d gamma) x eta eps f.

(* g has less adversarial risk than f. *)
Definition outranks g f :=
  positive g /\ ~ positive f /\ (1 / 2 < eta \/ 0 < eta /\ ~ negative f) \/
  negative g /\ ~ negative f /\ (eta < 1 / 2 \/ eta < 1 /\ ~ positive f).
Definition bad f := exists g, H g /\ outranks g f.
Definition beaten delta f :=
  forall r, risk_at_most l f x eta r -> exists g, H g /\ risk_at_most l g x eta (r - delta).

Lemma one_sign f : positive f -> ~ negative f.
Proof. intros P N. pose proof (ball_centre d gamma x Hgamma) as C. specialize (P x C). specialize (N x C). lra. Qed.

Lemma worst_point (f : vec -> R) y (Robust : Prop) : (Robust <-> forall z, ball d gamma x z -> 0 < y * f z) ->
  exists a, adversarial d gamma f x y a /\ (forall v, adversarial d gamma f x y v -> v <= a) /\
    (Robust /\ a = 0 \/ ~ Robust /\ a = 1).
Proof.
  intros E. unfold adversarial, supremum, zero_one. destruct (classic Robust) as [Yes | No].
  - exists 0. pose proof (proj1 E Yes) as P. pose proof (ball_centre d gamma x Hgamma) as C.
    split; [exists x; specialize (P x C) | split; [intros v (z & Hz & ->); specialize (P z Hz) | now left]];
      destruct Rle_dec; intuition lra.
  - exists 1. split; [| split; [intros v (z & _ & ->); destruct Rle_dec; lra | now right]].
    apply NNPP; intros None. apply No, E. intros z Hz. apply Rnot_le_lt; intros Wrong.
    apply None; exists z. now destruct Rle_dec.
Qed.

Lemma target_risk f : exists c, has_risk (adversarial d gamma) f x eta c /\
  (positive f /\ ~ negative f /\ c = 1 - eta \/ negative f /\ ~ positive f /\ c = eta \/
   ~ positive f /\ ~ negative f /\ c = 1).
Proof.
  destruct (worst_point f 1 (positive f)) as (a & A & Ua & Ca).
  { split; intros K z Hz; specialize (K z Hz); lra. }
  destruct (worst_point f (-1) (negative f)) as (b & B & Ub & Cb).
  { split; intros K z Hz; specialize (K z Hz); lra. }
  exists (eta * a + (1 - eta) * b); split.
  - split; [auto |]. intros Le a' b' A' B'. specialize (Ua _ A'). specialize (Ub _ B'). clear Ca Cb. nra.
  - pose proof (one_sign f). destruct Ca as [[? ->] | [? ->]], Cb as [[? ->] | [? ->]];
      [tauto | left | right; left | right; right]; (split; [easy | split; [easy | lra]]).
Qed.

Lemma outranks_risks f g c c' :
  has_risk (adversarial d gamma) f x eta c -> has_risk (adversarial d gamma) g x eta c' ->
  (outranks g f <-> c' < c) /\ (c' < c -> c - c' = eta \/ c - c' = 1 - eta \/ c - c' = Rabs (2 * eta - 1)).
Proof.
  assert (Unique : forall h a b, has_risk (adversarial d gamma) h x eta a ->
    has_risk (adversarial d gamma) h x eta b -> a = b).
  { intros h a b A B. apply Rle_antisym; [apply A, B | apply B, A]; lra. }
  intros F G. destruct (target_risk f) as (a & A & Ca), (target_risk g) as (b & B & Cb).
  rewrite (Unique _ _ _ F A), (Unique _ _ _ G B). clear F G A B Unique. unfold outranks.
  destruct Ca as [(? & ? & ->) | [(? & ? & ->) | (? & ? & ->)]], Cb as [(? & ? & ->) | [(? & ? & ->) | (? & ? & ->)]].
  all: split; [split | unfold Rabs; destruct Rcase_abs; lra].
  all: try (intros [(? & ? & [? | [? ?]]) | (? & ? & [? | [? ?]])]; (contradiction || lra)).
  all: intros Less; first [exfalso; lra | left; do 2 (split; [assumption |]) | right; do 2 (split; [assumption |])].
  all: first [left; lra | right; split; [lra | assumption]].
Qed.

Theorem gap_criterion : calibrated_at <-> exists delta, delta > 0 /\ forall f, H f -> bad f -> beaten delta f.
Proof.
  split.
  - intros C.
    assert (Small : forall a, exists e, e > 0 /\ (a > 0 -> e <= a)).
    { intros a. destruct (Rle_dec a 0); [exists 1 | exists a]; lra. }
    destruct (Small eta) as [e1 E1], (Small (1 - eta)) as [e2 E2], (Small (Rabs (2 * eta - 1))) as [e3 E3].
    assert (exists eps, eps > 0 /\ eps <= e1 /\ eps <= e2 /\ eps <= e3) as (eps & He & Le).
    { exists (Rmin e1 (Rmin e2 e3)). unfold Rmin; repeat destruct Rle_dec; lra. }
    destruct (C eps He) as (delta & Hd & K).
    exists (delta / 2); split; [lra |]. intros f Hf (g & Hg & Better) r Risk. apply NNPP; intros None.
    destruct (K f Hf) as (s & m & Fs & Near & Below).
    { exists r, (r - delta / 2). split; [easy | split; [lra |]]. intros h s Hh Hs.
      apply Rnot_lt_le; intros Less. apply None; exists h; split; [easy |].
      intros a b A B. specialize (Hs a b A B). lra. }
    destruct (target_risk f) as (c & F & _), (target_risk g) as (c' & G & _), (outranks_risks f g c c' F G) as [O D].
    apply O in Better. apply F in Fs. assert (m <= c') by (apply (Below g); [easy | apply G; lra]).
    specialize (D Better). clear O. lra.
  - intros (delta & Hd & K) eps He. exists delta; split; [easy |]. intros f Hf (r & m & Risk & Near & Below).
    destruct (target_risk f) as (c & F & _). exists c, c. split; [apply F; lra | split; [lra |]].
    intros g s Hg Gs. destruct (target_risk g) as (c' & G & _). apply G in Gs.
    apply Rnot_lt_le; intros Less. destruct (K f Hf) with r as (h & Hh & Beats); [| easy |].
    + exists g; split; [easy |]. apply (outranks_risks f g c c' F G). lra.
    + specialize (Below h _ Hh Beats). lra.
Qed.

Lemma none_robust : (forall f, H f -> ~ positive f /\ ~ negative f) -> calibrated_at.
Proof.
  intros None. apply gap_criterion. exists 1; split; [lra |].
  intros f _ (g & Hg & O). specialize (None g Hg). unfold outranks in O. tauto.
Qed.

(* What is bad where both signs can be robust. *)
Definition wrong f := (1 / 2 <= eta -> ~ positive f) /\ (eta <= 1 / 2 -> ~ negative f).

Lemma bad_wrong f : bad f -> wrong f.
Proof. intros (g & _ & [(_ & ? & [? | [? ?]]) | (_ & ? & [? | [? ?]])]); split; intros; (easy || lra). Qed.

Lemma wrong_bad f : (exists g, H g /\ positive g) -> (exists g, H g /\ negative g) -> wrong f -> bad f.
Proof.
  intros (p & Hp & P) (n & Hn & N) [High Low]. destruct (Rtotal_order eta (1 / 2)) as [E | [E | E]].
  - exists n; split; [easy | right]. repeat split; [easy | apply Low; lra | now left].
  - exists p; split; [easy | left]. repeat split; [easy | apply High; lra | right; split; [| apply Low]; lra].
  - exists p; split; [easy | left]. repeat split; [easy | apply High; lra | now left].
Qed.

(* A bad hypothesis that minimises the surrogate's inner risk. *)
Lemma bad_minimiser f m : H f -> bad f -> risk_at_most l f x eta m ->
  (forall g r, H g -> risk_at_most l g x eta r -> m <= r) -> ~ calibrated_at.
Proof.
  intros Hf Bad Risk Least C. apply gap_criterion in C as (delta & Hd & K).
  destruct (K f Hf Bad m Risk) as (g & Hg & Beats). specialize (Least g _ Hg Beats). lra.
Qed.

(* Bad hypotheses come down to a level that no other is below. *)
Lemma bad_level m least : (forall e, e > 0 -> exists f, H f /\ bad f /\ risk_at_most l f x eta (m + e)) ->
  (forall g r, H g -> risk_at_most l g x eta r -> least <= r /\ (bad g \/ m <= r)) -> ~ calibrated_at.
Proof.
  intros Reaches Others (delta & Hd & K)%gap_criterion. destruct (Reaches 1 Rlt_0_1) as (f0 & Hf0 & _ & Risk0).
  apply (no_gap (fun p => H (fst p) /\ risk_at_most l (fst p) x eta (snd p)) (fun p => bad (fst p))
    snd (f0, m + 1) least).
  - easy.
  - intros [g r] [Hg Risk]. now apply (Others g r).
  - intros [g r] e [Hg Risk] He. destruct (Others g r Hg Risk) as [_ [Bad | Above]].
    + exists (g, r). repeat split; (easy || simpl; lra).
    + destruct (Reaches e He) as (f & Hf & Bad & Near). exists (f, m + e). repeat split; (easy || simpl; lra).
  - exists delta; split; [easy |]. intros [f r] [Hf Risk] Bad. destruct (K f Hf Bad r Risk) as (g & Hg & Beats).
    exists (g, r - delta). repeat split; (easy || simpl; lra).
Qed.

Theorem in_numbers {A} (P Bad : A -> Prop) c :
  (forall f, H f -> exists a, P a /\ has_risk l f x eta (c a) /\ (bad f -> Bad a)) ->
  (forall a, P a -> exists f, H f /\ has_risk l f x eta (c a) /\ (Bad a -> bad f)) ->
  calibrated_at <-> gap P Bad c.
Proof.
  intros Down Up. rewrite gap_criterion. split; intros (delta & Hd & K); exists delta; (split; [easy |]).
  - intros a Pa Ba. destruct (Up a Pa) as (f & Hf & F & Bf).
    destruct (K f Hf (Bf Ba) (c a)) as (g & Hg & Beats); [apply F; lra |].
    destruct (Down g Hg) as (b & Pb & G & _). apply G in Beats. exists b; split; [easy | lra].
  - intros f Hf Bf r Risk. destruct (Down f Hf) as (a & Pa & F & Ba). apply F in Risk.
    destruct (K a Pa (Ba Bf)) as (b & Pb & Beats), (Up b Pb) as (g & Hg & G & _).
    exists g; split; [easy | apply G; lra].
Qed.

End Input.

Lemma calibrated_pointwise d gamma X H l :
  calibrated d gamma X H l <-> forall x eta, X x -> 0 <= eta <= 1 -> calibrated_at d gamma H l x eta.
Proof. unfold calibrated, calibrated_at. split; auto. Qed.

(* The inputs X include those of norm t, of which there is one. *)
Definition has_norm d (X : vec -> Prop) t := (2 <= d)%nat /\ 0 <= t /\ forall x, norm d x = t -> X x.

Lemma unit_ball_has_norm d t : (2 <= d)%nat -> 0 <= t <= 1 -> has_norm d (unit_ball d) t.
Proof. unfold has_norm, unit_ball. repeat split; intros; (easy || lra). Qed.

Lemma sphere_has_norm d t : (2 <= d)%nat -> 0 <= t -> has_norm d (sphere d t) t.
Proof. now repeat split. Qed.

Lemma refute_at t eta d gamma X H l : has_norm d X t -> 0 <= eta <= 1 ->
  (forall x, norm d x = t -> ~ calibrated_at d gamma H l x eta) -> ~ calibrated d gamma X H l.
Proof.
  intros (Hd & Ht & HX) Heta Fails C. destruct (input_of_norm d t Hd Ht) as [x E].
  apply (Fails x E). rewrite calibrated_pointwise in C. auto.
Qed.
