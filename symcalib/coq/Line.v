(* Settings in which a hypothesis is one number s: the linear family, and networks with a margin-based loss. *)
Require Import Reals Lra Psatz.
Require Import Calibration.Defs Calibration.Vectors Calibration.Premises Calibration.Criterion.
Require Import Calibration.Ends Calibration.Networks.
Open Scope R_scope.

(* The value s is bad, if hypotheses with values in [-k, k] may straddle. *)
Definition bad_value k eta s := (1 / 2 <= eta -> s <= k) /\ (eta <= 1 / 2 -> - k <= s).
Definition shifted (phi : R -> R) g u := phi (u - g).

(* K is the greatest slope of a hypothesis; the surrogate takes g off the margin. *)
Definition line d gamma H l phi K g := 0 < gamma /\ 0 < K /\ 0 <= g /\ homogeneous H /\
  (g = 0 \/ never_rises (closed (- (K + g)) (K + g)) phi ->
   forall x eta, gamma < norm d x <= 1 -> 0 <= eta <= 1 -> calibrated_at d gamma H l x eta <->
   gap (closed (- (K * norm d x)) (K * norm d x)) (bad_value (K * gamma) eta) (mix (shifted phi g) eta)).

Lemma unshifted phi eta u : mix (shifted phi 0) eta u = mix phi eta u.
Proof. unfold mix, shifted. now rewrite !Rminus_0_r. Qed.

Lemma linear_with_value d x s : (2 <= d)%nat -> - norm d x <= s <= norm d x -> exists f, linear d f /\ f x = s.
Proof. intros Hd (w & Hw & E)%(weight_with_value d x s Hd). exists (dot d w). split; [now exists w | easy]. Qed.

Section LinearInput.
Variables (d : nat) (gamma : R) (x : vec) (eta : R).
Hypotheses (Hd : (2 <= d)%nat) (Hgamma : 0 < gamma < norm d x).

Lemma linear_member f : linear d f -> - norm d x <= f x <= norm d x /\ ends d gamma x f (f x - gamma) (f x + gamma).
Proof.
  intros (w & Hw & E). rewrite E. split; [now apply unit_weight | apply (ends_of_link (fun s => s)); (easy || lra)].
Qed.

Lemma linear_bad f : linear d f -> bad d gamma (linear d) x eta f <-> bad_value gamma eta (f x).
Proof.
  intros [_ [P N]%ends_signs]%linear_member. transitivity (wrong d gamma x eta f).
  - split; [apply bad_wrong | apply wrong_bad];
      [destruct (linear_with_value d x (norm d x) Hd) as (g & Hg & V) |
        destruct (linear_with_value d x (- norm d x) Hd) as (g & Hg & V)];
      try lra; exists g; (split; [easy |]); apply linear_member in Hg as [_ E%ends_signs]; apply E; lra.
  - unfold wrong, bad_value. rewrite P, N. lra.
Qed.

Lemma linear_in_numbers l c : 0 <= eta <= 1 ->
  (forall f, - norm d x <= f x <= norm d x -> ends d gamma x f (f x - gamma) (f x + gamma) ->
     has_risk l f x eta (c (f x))) ->
  calibrated_at d gamma (linear d) l x eta <-> gap (closed (- norm d x) (norm d x)) (bad_value gamma eta) c.
Proof.
  intros Heta Risk. apply in_numbers; [lra | easy | |].
  - intros f Hf. destruct (linear_member f Hf). exists (f x). split; [easy | split; [auto | now apply linear_bad]].
  - intros s (f & Hf & <-)%(linear_with_value d x s Hd). destruct (linear_member f Hf).
    exists f. split; [easy | split; [auto | now apply linear_bad]].
Qed.

End LinearInput.

Lemma linear_margin d gamma phi : (2 <= d)%nat -> 0 < gamma -> line d gamma (linear d) (margin phi) phi 1 0.
Proof.
  intros Hd Hg. do 3 (split; [lra |]). split; [apply linear_homogeneous |]. intros _ x eta Hx Heta.
  rewrite !Rmult_1_l. apply linear_in_numbers; try easy. intros f _ _. rewrite unshifted. apply margin_risk.
Qed.

Lemma linear_supremum d gamma phi : (2 <= d)%nat -> 0 < gamma ->
  line d gamma (linear d) (supremum d gamma phi) phi 1 gamma.
Proof.
  intros Hd Hg. do 3 (split; [lra |]). split; [apply linear_homogeneous |]. intros [| Falls] x eta Hx Heta; [lra |].
  rewrite !Rmult_1_l. apply linear_in_numbers; try easy. intros f Hs Ends. unfold mix, shifted.
  replace (- f x - gamma) with (- (f x + gamma)) by ring.
  apply (supremum_risk _ _ _ _ _ _ _ _ _ Heta Ends Falls). unfold closed; intros; lra.
Qed.

Lemma network_margin d n Lambda W gamma phi : (2 <= d)%nat -> (1 <= n)%nat -> 0 < gamma -> 0 < Lambda -> 0 < W ->
  line d gamma (network d n Lambda W) (margin phi) phi (Lambda * W) 0.
Proof.
  intros Hd Hn Hg HL HW. assert (HK : 0 < Lambda * W) by nra.
  do 3 (split; [lra |]). split; [apply network_homogeneous |]. intros _ x eta Hx Heta.
  apply in_numbers; [lra | easy | |].
  - intros f Hf. exists (f x). rewrite unshifted. split; [now apply (network_value d n) | split; [apply margin_risk |]].
    intros [P N]%bad_wrong. split; intros E; apply Rnot_lt_le; intros Far; [apply (P E) | apply (N E)];
      intros z Hz; pose proof (network_on_ball _ _ _ _ _ _ _ _ Hf Hz); lra.
  - assert (Up : forall s, 0 <= s <= Lambda * W * norm d x -> exists f, network d n Lambda W f /\ f x = s /\
      ~ negative d gamma x f /\ (s <= Lambda * W * gamma -> ~ positive d gamma x f)).
    { intros s Hs. assert (E : Lambda * W * (s / (Lambda * W)) = s) by (field; lra).
      set (a := s / (Lambda * W)) in *. clearbody a. subst s.
      destruct (neuron_ends (Lambda * W) a d n Lambda W gamma x) as (f & Hf & V & Ends); try (easy || lra).
      { set (K := Lambda * W) in *. clearbody K. nra. }
      exists f. destruct (ends_signs _ _ _ _ _ _ Ends) as [-> ->]. set (K := Lambda * W) in *. clearbody K.
      repeat split; try easy; [nra |]. intros Low. rewrite Rmax_left; nra. }
    assert (0 < Lambda * W * gamma) by (now apply Rmult_lt_0_compat).
    destruct (network_regular d n Lambda W gamma x) as [Pos Neg]; try (easy || lra).
    intros s [Low High]. rewrite unshifted. destruct (Rle_dec 0 s).
    + destruct (Up s) as (f & Hf & <- & N & P); [lra |]. exists f. split; [easy | split; [apply margin_risk |]].
      intros [B _]. apply wrong_bad; [easy | easy | split; auto].
    + destruct (Up (- s)) as (f & Hf & V & N & P); [lra |]. replace s with (- f x) in * by lra.
      exists (fun z => - f z). split; [now apply network_symmetric | split;
        [apply (margin_risk phi (fun z => - f z)) |]].
      intros [_ B]. apply wrong_bad; [easy | easy |]. unfold wrong. destruct (mirror_signs d gamma x f) as [-> ->].
      split; [easy | intros; apply P; lra].
Qed.

(* A value v that wins at eta = 1/2 wins for every larger eta. The loss may rise beyond k. *)
Lemma even_part_wins psi T k m v eta s : never_rises (closed (- T) k) psi -> 0 <= k <= v /\ v <= T ->
  stays (closed 0 k) (even_part psi) m -> 1 / 2 <= eta <= 1 -> - T <= s <= k ->
  mix psi eta v + (1 - eta) * (even_part psi s - even_part psi v) + (2 * eta - 1) * (m - even_part psi v)
    <= mix psi eta s.
Proof.
  intros Falls Hv Stays Heta Hs. specialize (Stays k ltac:(split; lra)).
  assert (psi k <= psi s /\ psi (- k) <= psi (- v)) as [? ?] by (split; apply Falls; unfold closed; lra).
  unfold mix, even_part in *. nra.
Qed.

Lemma gap_mirror psi T k eta : gap (closed (- T) T) (bad_value k (1 - eta)) (mix psi (1 - eta)) ->
  gap (closed (- T) T) (bad_value k eta) (mix psi eta).
Proof.
  unfold gap, closed, bad_value. intros (delta & Hd & K). exists delta; split; [easy |]. intros s Hs Bad.
  destruct (K (- s)) as (u & Hu & Beats); [lra | lra |].
  rewrite <- (Ropp_involutive u), !mix_mirror in Beats. exists (- u). lra.
Qed.

Lemma even_part_gap psi T k m eta : never_rises (closed (- T) k) psi -> 0 <= k -> 0 <= eta <= 1 ->
  stays (closed 0 k) (even_part psi) m -> dips (left_open k T) (even_part psi) m ->
  gap (closed (- T) T) (bad_value k eta) (mix psi eta).
Proof.
  intros Falls Hk Heta Stays (v & Hv & Dips). unfold left_open in Hv.
  enough (Half : forall eta, 1 / 2 <= eta <= 1 -> gap (closed (- T) T) (bad_value k eta) (mix psi eta)).
  { destruct (Rle_dec (1 / 2) eta); [| apply gap_mirror]; apply Half; lra. }
  clear eta Heta. intros eta Heta.
  pose proof (fun v s Hv => even_part_wins psi T k m v eta s Falls Hv Stays Heta) as Wins.
  pose proof (stays_mirrored _ _ _ Stays) as Centre. unfold gap, closed, bad_value in *.
  destruct (Req_dec eta (1 / 2)) as [-> | Above].
  { exists ((m - even_part psi v) / 2); split; [lra |]. intros s Hs Bad. exists v; split; [lra |].
    specialize (Centre s ltac:(split; lra)). rewrite !mix_half. lra. }
  exists ((2 * eta - 1) * (m - even_part psi v)); split; [nra |]. intros s Hs [Bad _]. specialize (Bad ltac:(lra)).
  (* Either v or the mirror image of s wins, whichever has the smaller even part. *)
  destruct (Rle_lt_dec (even_part psi v) (even_part psi s)) as [Less | Less].
  - exists v; split; [lra |]. specialize (Wins v s ltac:(lra) ltac:(lra)). clear - Wins Less Heta. nra.
  - assert (s < - k) by (apply Rnot_le_lt; intros Near; specialize (Centre s ltac:(split; lra)); lra).
    exists (- s); split; [lra |]. specialize (Wins (- s) s ltac:(lra) ltac:(lra)).
    rewrite even_part_mirror in Wins. clear - Wins Less Heta. nra.
Qed.

Section Line.
Variables (d : nat) (gamma : R) (H : family) (l : loss) (phi : R -> R) (K g : R).
Hypothesis Line : line d gamma H l phi K g.
Let S := even_part (shifted phi g).
Let NeverRises := never_rises (closed (- (K + g)) (K + g)) phi.
Let Descends := never_rises (closed (- (K + g)) (K * gamma - g)) phi /\ (g = 0 \/ NeverRises).

Lemma line_dips_at m x eta : norm d x <= 1 -> 0 <= eta <= 1 -> Descends -> stays (closed 0 (K * gamma)) S m ->
  (gamma < norm d x -> dips (left_open (K * gamma) (K * norm d x)) S m) -> calibrated_at d gamma H l x eta.
Proof.
  destruct Line as (Hg & HK & Hshift & Hom & Numbers). intros Hx Heta [Falls Shape] Stays Dips.
  destruct (Rle_lt_dec (norm d x) gamma); [now apply short_input |].
  apply Numbers; [exact Shape | easy | easy |]. apply (even_part_gap _ _ _ m); auto; [| nra].
  assert (K * norm d x <= K) by nra. intros u v Hu Hv Le. apply Falls; unfold closed in *; lra.
Qed.

Theorem line_falls m : Descends -> stays (closed 0 (K * gamma)) S m -> falls_near (K * gamma) S m ->
  calibrated d gamma (unit_ball d) H l.
Proof.
  intros Falls Stays Germ. apply calibrated_pointwise. intros x eta Hx Heta. apply (line_dips_at m); try easy.
  intros Long. destruct Line as (_ & HK & _).
  destruct (near_point _ (K * norm d x) _ Germ) as (v & Hv & Dips); [nra |]. exists v. unfold left_open. lra.
Qed.

Theorem line_dips t m : t <= 1 -> Descends -> stays (closed 0 (K * gamma)) S m ->
  dips (left_open (K * gamma) (K * t)) S m -> calibrated d gamma (sphere d t) H l.
Proof. intros Ht Falls Stays Dips. apply calibrated_pointwise. intros x eta <- Heta. now apply (line_dips_at m). Qed.

Hypothesis Bounded : bounded_below phi.
Hypothesis Shape : g = 0 \/ NeverRises.

(* A bad value that no good one beats, at the norm t. *)
Theorem line_witness_at t eta low m X : has_norm d X t -> gamma < t <= 1 -> 1 / 2 <= eta <= 1 ->
  - (K * gamma) <= low \/ 1 / 2 < eta /\ - (K * t) <= low ->
  reaches (closed low (K * gamma)) (mix (shifted phi g) eta) m ->
  stays (left_open (K * gamma) (K * t)) (mix (shifted phi g) eta) m -> ~ calibrated d gamma X H l.
Proof.
  destruct Line as (Hg & HK & Hshift & _ & Numbers). intros HX Ht Heta Low Reaches Stays.
  apply (refute_at t eta); [easy | lra |]. intros x <-. rewrite Numbers by (easy || lra). clear Numbers.
  assert (0 < K * gamma < K * norm d x) by (clear Low; nra).
  destruct (mix_bounded (shifted phi g) eta (K * norm d x)) as [least Least]; [| lra |].
  { intros B. destruct (Bounded (B + g)) as [b Hb]. exists b. intros u Hu. apply Hb. unfold closed in *. lra. }
  apply (no_gap _ _ _ 0 least); [split; lra | easy |]. intros s e Hs He.
  destruct (Reaches e He) as (v & Hv & Near). unfold closed, bad_value in *.
  destruct (Rlt_dec (K * gamma) s); [specialize (Stays s ltac:(split; lra)); exists v; lra |].
  destruct (Rle_dec (- (K * gamma)) s); [exists s; lra |]. destruct (Req_dec eta (1 / 2)) as [-> |]; [| exists s; lra].
  specialize (Stays (- s) ltac:(split; lra)). rewrite mix_half, even_part_mirror, <- mix_half in Stays. exists v; lra.
Qed.

Theorem line_witness eta m : (2 <= d)%nat -> gamma < 1 -> 1 / 2 <= eta <= 1 ->
  reaches (closed (- (K * gamma)) (K * gamma)) (mix (shifted phi g) eta) m ->
  stays_near (K * gamma) (mix (shifted phi g) eta) m -> ~ calibrated d gamma (unit_ball d) H l.
Proof.
  intros Hd Hg Heta Reaches Germ. pose proof Line as (Hg0 & HK & _).
  destruct (near_norm K gamma _ _ HK Hg Germ) as (t & Ht & Stays).
  apply (line_witness_at t eta (- (K * gamma)) m); try (easy || lra); [apply unit_ball_has_norm; (easy || lra) |].
  intros u [? ?]. apply Stays; lra.
Qed.

(* At eta = 1/2 the curve is the even part, twice the inner risk. *)
Lemma reaches_halved J m : reaches J S m -> reaches J (mix (shifted phi g) (1 / 2)) (m / 2).
Proof.
  intros Reaches e He. destruct (Reaches e He) as (v & Hv & Near). exists v. rewrite mix_half. fold S.
  split; [easy | lra].
Qed.

Theorem line_witness_even_at t m X : has_norm d X t -> gamma < t <= 1 ->
  reaches (closed (- (K * gamma)) (K * gamma)) S m -> stays (left_open (K * gamma) (K * t)) S m ->
  ~ calibrated d gamma X H l.
Proof.
  intros HX Ht Reaches%reaches_halved Stays.
  apply (line_witness_at t (1 / 2) (- (K * gamma)) (m / 2)); try (easy || lra).
  intros u Hu%Stays. rewrite mix_half. fold S. lra.
Qed.

Theorem line_witness_even m : (2 <= d)%nat -> gamma < 1 -> reaches (closed (- (K * gamma)) (K * gamma)) S m ->
  stays_near (K * gamma) S m -> ~ calibrated d gamma (unit_ball d) H l.
Proof.
  intros Hd Hg Reaches%reaches_halved Germ. apply (line_witness (1 / 2) (m / 2)); try (easy || lra).
  apply (near_weaken _ _ _ Germ). intros u Hu. rewrite mix_half. fold S. lra.
Qed.

End Line.

Theorem small_norm d gamma H l t : homogeneous H -> t <= gamma -> calibrated d gamma (sphere d t) H l.
Proof. intros Hom Ht. apply calibrated_pointwise. intros x eta <- Heta. now apply short_input. Qed.

Section Centre.
Variables (d : nat) (gamma : R) (phi : R -> R) (m : R).
Let S := even_part (shifted phi gamma).
Hypotheses (Bounded : bounded_below phi) (Falls : never_rises (closed (- gamma) gamma) phi).
Hypothesis Centre : attains (closed 0 0) S m.

(* Where phi may rise, S is a lower bound on the sum of the two losses, and exact at 0. *)
Theorem line_centre_at t X : has_norm d X t -> 0 < gamma < t -> stays (left_open gamma t) S m ->
  ~ calibrated d gamma X (linear d) (supremum d gamma phi).
Proof.
  intros HX Ht Stays. apply (refute_at t (1 / 2)); [easy | lra |]. intros x <-. destruct HX as [Hd _].
  destruct (Bounded (norm d x + gamma)) as [least Least].
  apply (bad_level d gamma _ _ x (1 / 2) ltac:(lra) ltac:(lra) (m / 2) least).
  - intros e He. destruct (linear_with_value d x 0 Hd) as (f & Hf & V); [lra |]. exists f.
    split; [easy | split; [apply linear_bad; try easy; unfold bad_value; lra |]].
    destruct (linear_member d gamma x Ht f Hf) as [_ Ends]. rewrite V in Ends.
    apply (supremum_risk _ _ _ _ _ _ (1 / 2) _ _ ltac:(lra) Ends Falls); [unfold closed; intros; lra |].
    rewrite <- (attains_at _ _ _ Centre). unfold S, even_part, shifted.
    replace (- (0 + gamma)) with (- 0 - gamma) by ring. lra.
  - intros g r Hg Risk. destruct (linear_member d gamma x Ht g Hg) as [Value Ends].
    apply (supremum_at_least _ _ _ _ _ _ _ _ _ Ends) in Risk.
    replace (- (g x + gamma)) with (- g x - gamma) in Risk by ring.
    rewrite linear_bad by easy. pose proof (Least (g x - gamma)). pose proof (Least (- g x - gamma)).
    pose proof (Stays (g x)). pose proof (Stays (- g x)) as Mirror. unfold S in Mirror.
    rewrite even_part_mirror in Mirror.
    unfold bad_value, closed, left_open, S, even_part, shifted in *. lra.
Qed.

Theorem line_centre : (2 <= d)%nat -> 0 < gamma < 1 -> stays_near gamma S m ->
  ~ calibrated d gamma (unit_ball d) (linear d) (supremum d gamma phi).
Proof.
  intros Hd Hg Germ. destruct (near_norm 1 gamma _ _ Rlt_0_1 (proj2 Hg) Germ) as (t & Ht & Stays).
  apply (line_centre_at t); [apply unit_ball_has_norm; (easy || lra) | lra |]. intros u [? ?]. apply Stays; lra.
Qed.

End Centre.
