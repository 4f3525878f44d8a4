(* Statements of Awasthi, Mao, Mohri and Zhong (2021). *)
Require Import Calibration.Tactics Calibration.Defs.
Open Scope R_scope.

Theorem theorem_7 d gamma X H l : 0 < gamma -> symmetric H ->
  ~ (exists x f g, X x /\ H f /\ H g /\ positive d gamma x f /\ negative d gamma x g) -> calibrated d gamma X H l.
Proof.
  intros Hg Symmetric Irregular. apply calibrated_pointwise. intros x eta Hx Heta. apply none_robust; [lra | easy |].
  intros f Hf. destruct (mirror_signs d gamma x f) as [P N]. specialize (Symmetric f Hf).
  split; intros Sign; apply Irregular; [exists x, f, (fun z => - f z) | exists x, (fun z => - f z), f]; tauto.
Qed.

(* Each of its three inequalities between infima is written as a gap delta. *)
Theorem lemma_26 d gamma X H l : 0 < gamma -> symmetric H -> calibrated d gamma X H l <->
  forall x eta, X x -> 0 <= eta <= 1 -> (exists g, H g /\ positive d gamma x g) ->
  exists delta, delta > 0 /\ forall f, H f -> wrong d gamma x eta f -> beaten H l x eta delta f.
Proof.
  intros Hg Symmetric. rewrite calibrated_pointwise. split; intros C x eta Hx Heta; specialize (C x eta Hx Heta).
  - intros (g & Hg' & P). apply gap_criterion in C as (delta & Hd & K); [| lra | easy].
    exists delta; split; [easy |]. intros f Hf Wrong. apply K, wrong_bad; [easy | now exists g | | easy].
    exists (fun z => - g z). split; [auto | now apply mirror_signs].
  - destruct (Classical_Prop.classic (exists g, H g /\ positive d gamma x g)) as [(delta & Hd & K)%C | None].
    + apply gap_criterion; [lra | easy |]. exists delta; split; [easy |]. intros f Hf Bad%bad_wrong. auto.
    + apply none_robust; [lra | easy |]. intros f Hf. split; intros Sign; apply None; [now exists f |].
      exists (fun z => - f z). split; [auto | now apply (proj1 (mirror_signs d gamma x f))].
Qed.

Definition rho_margin rho t := Rmin 1 (Rmax 0 (1 - t / rho)).

Section RhoMargin.
Variables (d : nat) (gamma rho : R).
Hypotheses (Hd : (2 <= d)%nat) (Hgamma : 0 < gamma) (Hsmall : gamma < 1) (Hrho : 0 < rho).

Let piece1 : agrees Infinite (Closed 0) (rho_margin rho) (fun _ => 1).
Proof. on_stretch u. unfold rho_margin. by_definition. Qed.
Let piece2 : agrees (Closed 0) (Closed rho) (rho_margin rho) (fun u => 1 - u / rho).
Proof. on_stretch u. unfold rho_margin. by_definition. Qed.
Let piece3 : agrees (Closed rho) Infinite (rho_margin rho) (fun _ => 0).
Proof. on_stretch u. unfold rho_margin. by_definition. Qed.

Let falls J : never_rises J (rho_margin rho).
Proof.
  intros u v _ _ Le. apply Rle_min_compat_l, Rle_max_compat_l. pose proof (Rinv_0_lt_compat rho Hrho). unfold Rdiv. nra.
Qed.

Let bounded : bounded_below (rho_margin rho) := never_rises_bounded _ (falls everywhere).

Ltac curves := unfold even_part, shifted, ray_sum; write_out; arithmetic.
Ltac throughout := let u := fresh in on_stretch u; curves.
Ltac at_value v := exists v; split; [inside | curves].
Ltac up_to high := apply (near_span high); [inside | throughout].

(* The paper prints rho > 1. *)
Theorem theorem_16_linear : calibrated d gamma (unit_ball d) (linear d) (margin (rho_margin rho)) <-> rho > gamma.
Proof.
  pose proof (linear_margin d gamma (rho_margin rho) Hd Hgamma) as Line. cases (rho > gamma) (rho <= gamma).
  - apply both_hold, (line_falls _ _ _ _ _ _ _ Line (2 - gamma / rho));
      [easy | auto | throughout | up_to (Open rho)].
  - apply both_fail, (line_witness_even _ _ _ _ _ _ _ Line bounded (or_introl eq_refl) 1); try (easy || lra).
    + apply attains_reaches. at_value gamma.
    + up_to Infinite.
Qed.

Theorem theorem_16_relu G : G > 1 + gamma ->
  calibrated d gamma (unit_ball d) (relu d G) (margin (rho_margin rho)) <-> gamma < rho <= G.
Proof.
  intros HG. cases (rho <= gamma) (rho > gamma); [| cases (rho <= G) (rho > G)].
  - apply both_fail, (relu_straddler _ _ _ _ Hd (conj Hgamma Hsmall) bounded) with (m := 1); try lra.
    + apply attains_reaches. at_value gamma.
    + throughout.
  - apply both_hold, (relu_minimum _ _ _ _ Hd (conj Hgamma Hsmall) 1 (2 - gamma / rho));
      [lra | arithmetic | apply falls | at_value rho | throughout ..].
  - apply both_fail, (relu_overshoot _ _ _ _ Hd (conj Hgamma Hsmall) bounded) with (m := 2 - G / rho);
      [lra | lra | throughout |].
    apply (dips_at_once G (Closed (G + 1))); [inside | up_to (Open rho)].
Qed.

Theorem corollary_18_linear : calibrated d gamma (unit_ball d) (linear d) (supremum d gamma (rho_margin rho)).
Proof.
  apply (line_falls _ _ _ _ _ _ _ (linear_supremum d gamma _ Hd Hgamma) 2);
    [auto | throughout | up_to (Open (gamma + rho))].
Qed.

Theorem corollary_18_network n Lambda W : (1 <= n)%nat -> 0 < Lambda -> 0 < W ->
  calibrated d gamma (unit_ball d) (network d n Lambda W) (supremum d gamma (rho_margin rho)).
Proof.
  intros Hn HL HW. apply network_falls; try easy. intros q [Low High]. split; [apply falls |].
  exists 2. split; [at_value 0 | up_to (Open rho)].
Qed.

Theorem corollary_18_all H : rich d H -> calibrated d gamma (unit_ball d) H (supremum d gamma (rho_margin rho)).
Proof. intros Rich. apply constant_wins with (m := 2); [easy | lra | apply falls | at_value 0 | at_value rho]. Qed.

End RhoMargin.

(* Part 1 of Theorem 16 as it is printed fails in every dimension and at every radius. *)
Theorem theorem_16_linear_misprinted d gamma : (2 <= d)%nat -> 0 < gamma < 1 ->
  ~ forall rho, 0 < rho -> calibrated d gamma (unit_ball d) (linear d) (margin (rho_margin rho)) <-> rho > 1.
Proof.
  intros Hd Hgamma Printed. specialize (Printed 1 Rlt_0_1). rewrite theorem_16_linear in Printed by (easy || lra). lra.
Qed.
