(* Symmetric families with small hypotheses, where all depends on whether one beats the zero function. *)
Require Import Reals Classical Lra Psatz.
Require Import Calibration.Defs Calibration.Vectors Calibration.Premises Calibration.Criterion.
Require Import Calibration.Ends Calibration.Networks.
Open Scope R_scope.

Section Centre.
Variables (d : nat) (gamma : R) (H : family) (phi : R -> R) (x : vec).
Hypothesis Hgamma : 0 <= gamma.
Let l := supremum d gamma phi.
Let Centre := ball_centre d gamma x Hgamma.

Lemma mirror_risk f eta r : risk_at_most l (fun z => - f z) x (1 - eta) r <-> risk_at_most l f x eta r.
Proof.
  unfold l. rewrite !supremum_at_most.
  split; intros K a b Ha Hb; specialize (K b a Hb Ha); rewrite Ropp_involutive in *; lra.
Qed.

Lemma not_positive f : ~ positive d gamma x f -> exists z, ball d gamma x z /\ f z <= 0.
Proof.
  intros No. apply NNPP; intros None. apply No. intros z Hz. apply Rnot_le_lt; intros Le. apply None. now exists z.
Qed.

Lemma beaten_above_half g low high eta : symmetric H -> never_rises everywhere phi -> 1 / 2 <= eta <= 1 ->
  H g -> ends d gamma x g low high -> 0 <= high -> phi low + phi (- high) < 2 * phi 0 ->
  exists delta, delta > 0 /\ forall f, H f -> wrong d gamma x eta f -> beaten H l x eta delta f.
Proof.
  intros Symmetric Falls Heta Hg Ends High Dips.
  assert (falls : forall u v, u <= v -> phi v <= phi u) by (intros; now apply Falls).
  pose (e := (2 * phi 0 - phi low - phi (- high)) / 4). assert (He : 0 < e) by (unfold e; lra).
  assert (Wins : forall r, phi 0 - 2 * e <= r -> exists g, H g /\ risk_at_most l g x eta r).
  { intros r Hr. exists g; split; [easy |]. apply (supremum_risk everywhere _ _ _ _ _ _ low high); try (easy || lra).
    pose proof (falls (- high) 0 ltac:(lra)). unfold e in *. nra. }
  clearbody e. clear Dips.
  assert (exists delta, 0 < delta <= e /\ (1 / 2 < eta -> delta <= (2 * eta - 1) * e)) as (delta & Hd & Small).
  { destruct (Req_dec eta (1 / 2)); [exists e; lra | exists ((2 * eta - 1) * e); split; [nra | lra]]. }
  exists delta; split; [easy |]. intros f Hf [NotPositive NotNegative] r Risk. unfold l in Risk.
  rewrite supremum_at_most in Risk.
  destruct (classic (negative d gamma x f)) as [Negative | No].
  - assert (Above : 1 / 2 < eta) by (apply Rnot_le_lt; tauto). specialize (Small Above).
    (* Either the mirror image wins, or the loss is nearly flat and g wins. *)
    destruct (classic (exists a b, ball d gamma x a /\ ball d gamma x b /\ phi (f a) - phi (- f b) < e))
      as [(a & b & Ha & Hb & Flat) | Steep].
    + apply Wins. specialize (Risk a b Ha Hb). pose proof (falls (f a) 0 (Rlt_le _ _ (Negative a Ha))). clear Small.
      nra.
    + exists (fun z => - f z); split; [auto |]. apply supremum_at_most. intros b a Hb Ha. rewrite Ropp_involutive.
      assert (e <= phi (f a) - phi (- f b)) by (apply Rnot_lt_le; intros Flat; apply Steep; now exists a, b).
      specialize (Risk a b Ha Hb). nra.
  - destruct (not_positive f) as (a & Ha & A); [apply NotPositive; lra |].
    destruct (not_positive (fun z => - f z)) as (b & Hb & B); [now rewrite (proj1 (mirror_signs _ _ _ _)) |].
    apply Wins. specialize (Risk a b Ha Hb). apply falls in A, B. clear Small. nra.
Qed.

Lemma zero_beaten g low high eta : symmetric H -> never_rises everywhere phi -> 0 <= eta <= 1 ->
  H g -> ends d gamma x g low high -> 0 <= high -> phi low + phi (- high) < 2 * phi 0 ->
  calibrated_at d gamma H l x eta.
Proof.
  intros Symmetric Falls Heta Hg Ends High Dips. apply gap_criterion; [easy .. |].
  pose proof (fun eta Heta => beaten_above_half g low high eta Symmetric Falls Heta Hg Ends High Dips) as Half.
  destruct (Rle_dec (1 / 2) eta).
  - destruct (Half eta) as (delta & Hd & K); [lra |]. exists delta; split; [easy |]. intros f Hf Bad%bad_wrong. auto.
  - destruct (Half (1 - eta)) as (delta & Hd & K); [lra |]. exists delta; split; [easy |].
    intros f Hf [P N]%bad_wrong r Risk. destruct (K (fun z => - f z)) with r as (h & Hh & Beats).
    + auto.
    + unfold wrong. destruct (mirror_signs d gamma x f) as [-> ->]. split; intros; [apply N | apply P]; lra.
    + now apply mirror_risk.
    + exists (fun z => - h z); split; [auto |]. apply mirror_risk in Beats.
      now replace (1 - (1 - eta)) with eta in Beats by ring.
Qed.

Lemma zero_unbeaten zero : H zero -> (forall z, zero z = 0) -> (exists g, H g /\ positive d gamma x g) ->
  (forall g, H g -> exists a b, ball d gamma x a /\ ball d gamma x b /\ 2 * phi 0 <= phi (g a) + phi (- g b)) ->
  ~ calibrated_at d gamma H l x (1 / 2).
Proof.
  intros Hzero Z (g & Hg & P) Sums. apply (bad_minimiser d gamma H l x (1 / 2) Hgamma ltac:(lra) zero (phi 0) Hzero).
  - exists g; split; [easy | left]. split; [easy | split; [| right; split; [lra |]]];
      intros K; specialize (K x Centre); rewrite Z in K; lra.
  - apply supremum_at_most. intros a b _ _. rewrite !Z, Ropp_0. lra.
  - intros h r (a & b & Ha & Hb & Sum)%Sums Risk. unfold l in Risk. rewrite supremum_at_most in Risk.
    specialize (Risk a b Ha Hb). lra.
Qed.

End Centre.

Definition ray_sum (phi : R -> R) q u := phi (q * u) + phi (- u).

Lemma even_part_zero phi m : attains (closed 0 0) (even_part phi) m -> m = 2 * phi 0.
Proof. intros <-%attains_at. unfold even_part. rewrite Ropp_0. ring. Qed.

Section Network.
Variables (d n : nat) (gamma Lambda W : R) (phi : R -> R).
Hypotheses (Hd : (2 <= d)%nat) (Hn : (1 <= n)%nat) (Hgamma : 0 < gamma < 1) (HLambda : 0 < Lambda) (HW : 0 < W).
Let H := network d n Lambda W.
Let Calibrated := calibrated d gamma (unit_ball d) H (supremum d gamma phi).
Let HK : 0 < Lambda * W := Rmult_lt_0_compat _ _ HLambda HW.

Theorem network_falls : (forall q, 0 < q < 1 -> never_rises everywhere phi /\ exists m,
  attains (closed 0 0) (ray_sum phi q) m /\ falls_near 0 (ray_sum phi q) m) -> Calibrated.
Proof.
  intros Tables. apply calibrated_pointwise. intros x eta Hx Heta.
  destruct (Rle_lt_dec (norm d x) gamma); [apply short_input; [apply network_homogeneous | easy ..] |].
  set (t := norm d x) in *. assert (Q : (t - gamma) / (t + gamma) * (t + gamma) = t - gamma) by (field; lra).
  set (q := (t - gamma) / (t + gamma)) in *.
  destruct (Tables q) as (Falls & m & <-%attains_at & Germ); [clear HK; nra |].
  destruct (near_point _ (Lambda * W * (t + gamma)) _ Germ) as (u & Hu & Dips); [apply Rmult_lt_0_compat; lra |].
  assert (U : u / (t + gamma) * (t + gamma) = u) by (field; lra). set (c := u / (t + gamma)) in *.
  destruct (neuron_ends c t d n Lambda W gamma x) as (g & Hg & _ & Ends); try (easy || fold t; lra).
  { split; apply Rmult_le_reg_r with (t + gamma); lra. }
  rewrite Rmax_right, U in Ends by lra. replace (c * (t - gamma)) with (q * u) in Ends by (rewrite <- Q, <- U; ring).
  apply (zero_beaten d gamma H phi x ltac:(lra) g (q * u) u); try (easy || lra); [apply network_symmetric |].
  unfold ray_sum in Dips. rewrite Rmult_0_r, Ropp_0 in Dips. lra.
Qed.

Lemma network_refuted t : gamma < t <= 1 ->
  (forall c, 0 <= c <= Lambda * W * t ->
    exists k, 0 <= k /\ k * t <= gamma /\ 2 * phi 0 <= phi ((1 - k) * c) + phi (- c)) ->
  ~ Calibrated.
Proof.
  intros Ht Sums. apply (refute_at t (1 / 2)); [apply unit_ball_has_norm; (easy || lra) | lra |]. intros x <-.
  destruct (weight_with_value d x 0 Hd) as (w & Hw & _); [lra |].
  apply (zero_unbeaten d gamma H phi x ltac:(lra) (fun z => 0 * Rmax 0 (dot d w z))).
  - apply neuron; (easy || lra).
  - intros; ring.
  - apply network_regular; (easy || lra).
  - intros g Hg. pose proof (network_value _ _ _ _ _ x Hg). pose proof (ball_centre d gamma x ltac:(lra)).
    destruct (Rle_dec 0 (g x)); [destruct (Sums (g x)) as (k & Hk & Short & Sum) |
      destruct (Sums (- g x)) as (k & Hk & Short & Sum)];
      try lra; [exists (scale (1 - k) x), x | exists x, (scale (1 - k) x)];
      rewrite (network_homogeneous d n Lambda W g) by (easy || (clear - Hk Short Ht Hgamma; nra));
      repeat split; auto using ball_shrunk.
    rewrite Ropp_involutive, <- Ropp_mult_distr_r in Sum. lra.
Qed.

Theorem zero_wins_network m : attains (closed 0 0) (even_part phi) m ->
  stays (closed 0 (Lambda * W)) (even_part phi) m -> ~ Calibrated.
Proof.
  intros ->%even_part_zero Stays. apply (network_refuted 1); [lra |]. intros c Hc. exists 0.
  rewrite Rminus_0_r, Rmult_1_l. repeat split; try lra. apply Stays. split; lra.
Qed.

Theorem network_slopes a b m : 0 < a /\ 0 <= b \/ a = 0 /\ b = 0 -> never_rises everywhere phi ->
  attains (closed 0 0) phi m ->
  stays_near 0 (fun u => phi (- u) - a * u) m -> stays_near 0 (fun u => phi u + b * u) m -> ~ Calibrated.
Proof.
  intros Slopes Falls <-%attains_at Left Right. destruct (near_and _ _ _ Left Right) as (h & Hh & Germ).
  clear Left Right.
  set (K := Lambda * W) in *.
  (* The ball's inner end is r times the value at x. *)
  assert (N : near 0 (fun r => r < 1 - gamma /\ K * r <= h /\ b * r <= a /\ b * K * r <= a * h)).
  { assert (Linear : forall p q, 0 <= p -> 0 < q \/ p = 0 /\ q = 0 -> near 0 (fun r => p * r <= q)).
    { clear. intros p q Hp [Hq | [-> ->]]; [| exists 1; split; intros; lra].
      assert (E : q / (p + 1) * (p + 1) = q) by (field; lra). set (e := q / (p + 1)) in *.
      exists e; split; intros; nra. }
    repeat apply near_and; [exists ((1 - gamma) / 2); split; intros; lra | apply Linear; lra .. |].
    destruct Slopes as [[? ?] | [-> ->]]; apply Linear; [nra | left; nra | lra | lra]. }
  destruct (near_point _ 1 _ N Rlt_0_1) as (r & Hr & R1 & R2 & R3 & R4). clear N.
  assert (T : (1 - r) * (gamma / (1 - r)) = gamma) by (field; lra). set (t := gamma / (1 - r)) in *.
  assert (Ht : gamma < t <= 1) by (clear - T Hr R1 Hgamma; assert (0 < t) by nra; nra).
  apply (network_refuted t Ht). fold K. intros c Hc. exists (1 - r). replace (1 - (1 - r)) with r by ring.
  split; [lra | split; [lra |]]. destruct (Req_dec c 0) as [-> | Nonzero]; [rewrite Rmult_0_r, Ropp_0; lra |].
  assert (HcK : 0 < c <= K) by (clear - Hc Nonzero Ht HK; nra). assert (Hb : 0 <= b) by lra. clear Slopes.
  assert (Inner : 0 < r * c <= K * r) by (clear - HcK Hr; nra). destruct (Germ (r * c)) as [_ Lost]; [lra |].
  destruct (Rle_dec c h).
  - destruct (Germ c) as [Gained _]; [lra |]. assert (b * r * c <= a * c) by (apply Rmult_le_compat_r; lra). lra.
  - destruct (Germ h) as [Gained _]; [lra |]. pose proof (Falls (- c) (- h) I I ltac:(lra)).
    assert (b * (r * c) <= b * (K * r)) by (apply Rmult_le_compat_l; lra). lra.
Qed.

End Network.
