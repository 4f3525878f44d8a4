(* All functions. The lemmas hold for every symmetric family with the affine ones, such as the measurable ones. *)
Require Import Reals Lra Psatz.
Require Import Calibration.Defs Calibration.Vectors Calibration.Premises Calibration.Criterion.
Require Import Calibration.Ends Calibration.Networks Calibration.Centre.
Open Scope R_scope.

Definition rich d (H : family) := symmetric H /\ forall w a b, H (fun z => a * dot d w z + b).

Lemma all_functions_rich d : rich d (all_functions d).
Proof.
  split; [intros f Hf x z E; now rewrite (Hf x z) |]. intros w a b x z E. do 2 f_equal.
  apply sum_ext. intros i Hi. now rewrite E.
Qed.

Section Rich.
Variables (d : nat) (gamma : R) (X : vec -> Prop) (H : family) (phi : R -> R).
Hypotheses (Rich : rich d H) (Hgamma : 0 < gamma).

Lemma constant x b : exists f, H f /\ (forall z, f z = b) /\ ends d gamma x f b b.
Proof.
  exists (fun z => 0 * dot d x z + b). pose proof (ball_centre d gamma x ltac:(lra)).
  split; [apply Rich | split; [intros; ring |]]. split; [intros; lra | split; exists x; split; (easy || ring)].
Qed.

Lemma has_positive x : exists g, H g /\ positive d gamma x g.
Proof. destruct (constant x 1) as (g & Hg & E & _). exists g; split; [easy |]. intros z _. rewrite E. lra. Qed.

Theorem constant_wins m : never_rises everywhere phi -> attains (closed 0 0) (even_part phi) m ->
  dips (fun u => 0 < u) (even_part phi) m -> calibrated d gamma X H (supremum d gamma phi).
Proof.
  intros Falls ->%even_part_zero (v & Hv & Dips). apply calibrated_pointwise. intros x eta _ Heta.
  destruct (constant x v) as (g & Hg & _ & Ends).
  apply (zero_beaten d gamma H phi x ltac:(lra) g v v); (apply Rich || easy || lra).
Qed.

Lemma stays_everywhere m : stays (fun u => 0 <= u) (even_part phi) m -> forall u, m <= even_part phi u.
Proof. intros Stays u. destruct (Rle_dec 0 u); [| rewrite <- even_part_mirror]; apply Stays; lra. Qed.

Theorem zero_wins t m : has_norm d X t -> attains (closed 0 0) (even_part phi) m ->
  stays (fun u => 0 <= u) (even_part phi) m -> ~ calibrated d gamma X H (supremum d gamma phi).
Proof.
  intros HX ->%even_part_zero Stays. apply (refute_at t (1 / 2)); [easy | lra |]. intros x _.
  destruct (constant x 0) as (zero & Hzero & Z & _). pose proof (ball_centre d gamma x ltac:(lra)).
  apply (zero_unbeaten d gamma H phi x ltac:(lra) zero Hzero Z (has_positive x)).
  intros g _. exists x, x. repeat split; try easy. now apply stays_everywhere.
Qed.

Theorem any_value t m : has_norm d X t -> stays (fun u => 0 <= u) (even_part phi) m ->
  ~ calibrated d gamma X H (margin phi).
Proof.
  intros HX Stays. apply (refute_at t (1 / 2)); [easy | lra |]. intros x _.
  rewrite (in_numbers d gamma H _ x (1 / 2) ltac:(lra) ltac:(lra) everywhere everywhere (mix phi (1 / 2))).
  - apply (no_gap _ _ _ 0 (m / 2)); [easy | | intros a e _ He; exists a; repeat split; lra].
    intros u _. rewrite mix_half. pose proof (stays_everywhere m Stays u). lra.
  - intros f _. exists (f x). split; [easy | split; [apply margin_risk | easy]].
  - intros v _. destruct (input_of_norm d 1 (proj1 HX) Rle_0_1) as [w Hw].
    assert (A : Rabs v / gamma * gamma = Rabs v) by (field; lra). set (a := Rabs v / gamma) in *.
    assert (Ha : 0 <= a) by (pose proof (Rabs_pos v); nra).
    pose (g s := a * s + (v - a * dot d w x)). exists (fun z => g (dot d w z)). split; [apply Rich | split].
    + replace v with (g (dot d w x)) by (unfold g; ring). apply (margin_risk phi (fun z => g (dot d w z))).
    + destruct (ends_signs d gamma x (fun z => g (dot d w z)) (g (dot d w x - gamma)) (g (dot d w x + gamma))) as [P N].
      { apply ends_of_link; try (easy || lra). unfold g; intros; nra. }
      intros _. destruct (has_positive x) as (p & Hp & Positive). exists p; split; [easy | left]. rewrite P, N.
      split; [easy |]. unfold g. unfold Rabs in A. destruct Rcase_abs in A; lra.
Qed.

End Rich.
