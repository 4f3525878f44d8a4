(* [differentiate] finds the derivative of a formula, by the usual rules. *)
Require Import Reals Lra.
Require Import Calibration.Arithmetic.
Open Scope R_scope.

Section Rules.
Variables (f : R -> R) (u a : R).
Hypothesis F : derivable_pt_lim f u a.

Lemma slope_of_composite h c : derivable_pt_lim h (f u) c -> derivable_pt_lim (fun x => h (f x)) u (c * a).
Proof. now apply (derivable_pt_lim_comp f h). Qed.

Lemma slope_of_inverse : f u <> 0 -> derivable_pt_lim (fun x => / f x) u (- / f u ^ 2 * a).
Proof.
  intros Nonzero. apply slope_of_composite. replace (- / f u ^ 2) with ((0 * f u - 1 * 1) / Rsqr (f u))
    by (unfold Rsqr; now field).
  apply (derivable_pt_lim_ext (fun x => 1 / x)); [intros; apply Rmult_1_l |].
  apply (derivable_pt_lim_div (fun _ => 1) (fun x => x));
    [apply derivable_pt_lim_const | apply derivable_pt_lim_id | easy].
Qed.

Lemma slope_of_power n : derivable_pt_lim (fun x => f x ^ S n) u (IZR (Z.of_nat (S n)) * f u ^ n * a).
Proof. rewrite <- INR_IZR_INZ. apply (slope_of_composite (fun x => x ^ S n)), derivable_pt_lim_pow. Qed.
End Rules.

(* Prove [derivable_pt_lim (fun x => formula) u ?slope]. *)
Ltac by_rules :=
  lazymatch goal with
  | |- derivable_pt_lim (fun _ => ?c) ?u _ => exact (derivable_pt_lim_const c u)
  | |- derivable_pt_lim (fun x => x) ?u _ => exact (derivable_pt_lim_id u)
  | |- derivable_pt_lim (fun x => @?f x + @?g x) _ _ => eapply (derivable_pt_lim_plus f g); by_rules
  | |- derivable_pt_lim (fun x => @?f x - @?g x) _ _ => eapply (derivable_pt_lim_minus f g); by_rules
  | |- derivable_pt_lim (fun x => @?f x * @?g x) _ _ => eapply (derivable_pt_lim_mult f g); by_rules
  | |- derivable_pt_lim (fun x => @?f x / @?g x) _ _ => eapply (derivable_pt_lim_mult f (fun x => / g x)); by_rules
  | |- derivable_pt_lim (fun x => - @?f x) _ _ => eapply (derivable_pt_lim_opp f); by_rules
  | |- derivable_pt_lim (fun x => / @?f x) _ _ => eapply (slope_of_inverse f); [by_rules | cbv beta; arithmetic]
  | |- derivable_pt_lim (fun x => @?f x ^ S ?n) _ _ => eapply (slope_of_power f); by_rules
  | |- derivable_pt_lim (fun x => ?h (@?f x)) _ _ =>
    eapply (slope_of_composite f); [by_rules | cbv beta];
    lazymatch h with
    | exp => apply derivable_pt_lim_exp
    | ln => apply derivable_pt_lim_ln; arithmetic
    | sqrt => apply derivable_pt_lim_sqrt; arithmetic
    | atan => apply derivable_pt_lim_atan
    end
  end.

Definition slope_has (P : R -> Prop) f u := exists l, derivable_pt_lim f u l /\ P l.

(* Leave the goal about the derivative. *)
Ltac differentiate :=
  unfold Rpower, tanh, sinh, cosh; eexists; split; [by_rules | cbv beta; cbn [Z.of_nat Pos.of_succ_nat Pos.succ]].

Definition smooth_at := slope_has (fun _ => True).
Ltac smooth := differentiate; exact I.

Lemma smooth_continuous P f u : slope_has P f u -> continuity_pt f u.
Proof. intros (l & D & _). apply derivable_continuous_pt. now exists l. Qed.

Lemma mean_value f f' a b : a < b -> (forall u, a <= u <= b -> slope_has (fun l => l = f' u) f u) ->
  exists c, a < c < b /\ f b - f a = f' c * (b - a).
Proof.
  intros Less D. destruct (MVT_cor2 f f' a b Less) as (c & E & Hc); [| now exists c].
  now intros c (l & L & <-)%D.
Qed.
