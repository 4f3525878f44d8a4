(* The ReLU family at one input: a hypothesis is the pair of s = w.x and the bias b. *)
Require Import Reals Lra Psatz.
Require Import Calibration.Defs Calibration.Vectors Calibration.Premises Calibration.Criterion Calibration.Ends.
Open Scope R_scope.

Record weights := { along : R; bias : R }.
Definition box t G p := - t <= along p <= t /\ - G <= bias p <= G.

(* The value at w.z = s + k: k = -gamma gives the least on the ball, and k = gamma the greatest. *)
Definition value k p := Rmax 0 (along p + k) + bias p.

Definition outranked gamma eta q p :=
  0 < value (- gamma) q /\ value (- gamma) p <= 0 /\ (1 / 2 < eta \/ 0 < eta /\ 0 <= value gamma p) \/
  value gamma q < 0 /\ 0 <= value gamma p /\ (eta < 1 / 2 \/ eta < 1 /\ value (- gamma) p <= 0).
Definition bad_pair gamma G t eta p := exists q, box t G q /\ outranked gamma eta q p.

(* k is 0 for a margin-based surrogate, and gamma for a supremum-based one. *)
Definition pair_risk (phi : R -> R) k eta p := eta * phi (value (- k) p) + (1 - eta) * phi (- value k p).
Definition relu_gap gamma G phi k t eta := gap (box t G) (bad_pair gamma G t eta) (pair_risk phi k eta).

Definition relu_setting d gamma l phi k := (2 <= d)%nat /\ 0 < gamma < 1 /\ forall f x eta p, 0 <= eta <= 1 ->
  f x = value 0 p -> ends d gamma x f (value (- gamma) p) (value gamma p) -> has_risk l f x eta (pair_risk phi k eta p).

Lemma pair_risk_margin phi eta p : pair_risk phi 0 eta p = mix phi eta (value 0 p).
Proof. unfold pair_risk. now rewrite Ropp_0. Qed.

Lemma relu_margin d gamma phi : (2 <= d)%nat -> 0 < gamma < 1 -> relu_setting d gamma (margin phi) phi 0.
Proof. do 2 (split; [easy |]). intros f x eta p _ E _. rewrite pair_risk_margin, <- E. apply margin_risk. Qed.

Lemma relu_supremum d gamma phi : (2 <= d)%nat -> 0 < gamma < 1 -> never_rises everywhere phi ->
  relu_setting d gamma (supremum d gamma phi) phi gamma.
Proof. do 2 (split; [easy |]). intros f x eta p Heta _ Ends. now apply (supremum_risk everywhere). Qed.

Definition stands d gamma x (f : vec -> R) p :=
  f x = value 0 p /\ ends d gamma x f (value (- gamma) p) (value gamma p) /\
  forall k, - gamma <= k <= gamma -> exists z, ball d gamma x z /\ f z = value k p.

Section ReluInput.
Variables (d : nat) (gamma G : R) (x : vec).
Hypotheses (Hd : (2 <= d)%nat) (Hgamma : 0 <= gamma).

Lemma stands_for f w b : norm d w = 1 -> (forall z, f z = Rmax 0 (dot d w z) + b) ->
  stands d gamma x f {| along := dot d w x; bias := b |}.
Proof.
  intros Hw E. split; [unfold value; simpl; now rewrite Rplus_0_r | split].
  - apply (ends_of_link (fun s => Rmax 0 s + b)); try easy. intros u v Le.
    now apply Rplus_le_compat_r, Rle_max_compat_l.
  - intros k (z & Hz & V)%(point_with_value d gamma w x k Hw). exists z. now rewrite E, V.
Qed.

Lemma relu_member f : relu d G f -> exists p, box (norm d x) G p /\ stands d gamma x f p.
Proof.
  intros (w & b & Hw & Hb & E). eexists; split; [| now apply (stands_for f w b)]. split; [now apply unit_weight | easy].
Qed.

Lemma relu_with_weights p : box (norm d x) G p -> exists f, relu d G f /\ stands d gamma x f p.
Proof.
  destruct p as [s b]. intros [Hs Hb]; simpl in *. destruct (weight_with_value d x s Hd Hs) as (w & Hw & <-).
  exists (fun z => Rmax 0 (dot d w z) + b). split; [now exists w, b | now apply stands_for].
Qed.

Lemma relu_bad eta f p : stands d gamma x f p -> bad d gamma (relu d G) x eta f <-> bad_pair gamma G (norm d x) eta p.
Proof.
  intros (_ & [Pf Nf]%ends_signs & _).
  assert (Ranks : forall g q, stands d gamma x g q -> outranks d gamma x eta g f <-> outranked gamma eta q p).
  { intros g q (_ & [Pg Ng]%ends_signs & _). unfold outranks, outranked. rewrite Pf, Nf, Pg, Ng. clear. lra. }
  split.
  - intros (g & (q & Hq & Stands)%relu_member & O). exists q. split; [easy | now apply (Ranks g q)].
  - intros (q & (g & Hg & Stands)%relu_with_weights & O). exists g. split; [easy | now apply (Ranks g q)].
Qed.

End ReluInput.

Lemma relu_in_numbers d gamma G l phi k x eta : relu_setting d gamma l phi k -> 0 <= eta <= 1 ->
  calibrated_at d gamma (relu d G) l x eta <-> relu_gap gamma G phi k (norm d x) eta.
Proof.
  intros (Hd & Hg & Risk) Heta. assert (Hg0 : 0 <= gamma) by lra. apply in_numbers; [easy | easy | |].
  - intros f (p & Hp & F)%(relu_member d gamma G x Hg0). exists p.
    split; [easy | split; [now apply Risk; try apply F | now apply relu_bad]].
  - intros p (f & Hf & F)%(relu_with_weights d gamma G x Hd Hg0). exists f.
    split; [easy | split; [now apply Risk; try apply F | now apply relu_bad]].
Qed.

Lemma relu_calibrated d gamma G l phi k : relu_setting d gamma l phi k ->
  (forall t eta, 0 <= t <= 1 -> 0 <= eta <= 1 -> relu_gap gamma G phi k t eta) ->
  calibrated d gamma (unit_ball d) (relu d G) l.
Proof.
  intros Setting Gap. apply calibrated_pointwise. intros x eta Hx Heta.
  apply (relu_in_numbers _ _ _ _ _ _ _ _ Setting Heta), Gap; [split; [apply sqrt_pos |] |]; easy.
Qed.

Lemma value_range gamma k t G p : box t G p -> - gamma <= k <= gamma -> - G <= value k p <= G + t + gamma.
Proof. unfold box, value, Rmax. destruct Rle_dec; lra. Qed.

Lemma relu_refuted t eta d gamma G l phi k : relu_setting d gamma l phi k -> bounded_below phi ->
  0 <= t <= 1 /\ 0 <= eta <= 1 /\ 0 <= G /\ 0 <= k <= gamma ->
  (forall p e, box t G p -> e > 0 ->
     exists q, box t G q /\ bad_pair gamma G t eta q /\ pair_risk phi k eta q <= pair_risk phi k eta p + e) ->
  ~ calibrated d gamma (unit_ball d) (relu d G) l.
Proof.
  intros Setting Bounded (Ht & Heta & HG & Hk) Matched.
  apply (refute_at t eta); [apply unit_ball_has_norm; [apply Setting | easy] | easy |]. intros x E.
  rewrite (relu_in_numbers _ _ _ _ _ _ _ _ Setting Heta), E. destruct (Bounded (G + t + gamma)) as [m Least].
  apply (no_gap _ _ _ {| along := 0; bias := 0 |} m); [unfold box; simpl; lra | | easy].
  intros p Hp. pose proof (value_range gamma k t G p Hp ltac:(lra)).
  pose proof (value_range gamma (- k) t G p Hp ltac:(lra)).
  assert (m <= phi (value (- k) p) /\ m <= phi (- value k p)) by (split; apply Least; split; lra).
  unfold pair_risk. clear - Heta H1. nra.
Qed.

(* For a loss of any shape, whose inner risk is known only from below. *)
Lemma relu_bad_level t eta m least d gamma G l : (2 <= d)%nat -> 0 <= gamma /\ 0 <= t <= 1 /\ 0 <= eta <= 1 ->
  (forall e, e > 0 -> exists p, box t G p /\ bad_pair gamma G t eta p /\
     forall x f, stands d gamma x f p -> risk_at_most l f x eta (m + e)) ->
  (forall x f p r, box t G p -> stands d gamma x f p -> risk_at_most l f x eta r ->
     least <= r /\ (bad_pair gamma G t eta p \/ m <= r)) ->
  ~ calibrated d gamma (unit_ball d) (relu d G) l.
Proof.
  intros Hd (Hg & Ht & Heta) Reaches Others. apply (refute_at t eta); [now apply unit_ball_has_norm | easy |].
  intros x <-.
  apply (bad_level d gamma _ l x eta Hg Heta m least).
  - intros e (p & (f & Hf & F)%(relu_with_weights d gamma G x Hd Hg) & Bad & Risk)%Reaches.
    exists f. split; [easy | split; [now apply (relu_bad d gamma G x Hd Hg eta f p) | auto]].
  - intros f r (p & Hp & F)%(relu_member d gamma G x Hg) Risk. rewrite (relu_bad d gamma G x Hd Hg eta f p F).
    now apply (Others x f).
Qed.

(* Eta just below 1/2 keeps a strict inequality that holds at 1/2. *)
Lemma just_below_half a b : 0 < a -> exists eta, 0 < eta < 1 / 2 /\ (1 - 2 * eta) * b <= eta * a.
Proof.
  intros Ha. destruct (Rle_dec b 0); [exists (1 / 4); lra |].
  assert (E : b / (a + 2 * b) * (a + 2 * b) = b) by (field; lra). set (eta := b / (a + 2 * b)) in *.
  exists eta. assert (0 < eta) by nra. nra.
Qed.

(* Decide a linear statement about pairs. *)
Ltac pairs := unfold box, outranked, value, closed, left_open in *; cbn [along bias] in *;
  unfold Rmax in *; repeat destruct Rle_dec; lra.
