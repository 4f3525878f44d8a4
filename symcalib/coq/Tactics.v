(* The steps of a certificate's script. They read the pieces of the loss from hypotheses [agrees _ _ phi _]. *)
Require Export Reals Lra Psatz.
From Calibration Require Export Premises Criterion Networks Line Relu ReluMargin ReluBalls Unbiased Centre AllFunctions.
From Calibration Require Export Signs Arithmetic Derivatives Tables Germs.
Require Import Calibration.Defs.
Open Scope R_scope.

Lemma both_hold (P Q : Prop) : Q -> P -> P <-> Q.
Proof. tauto. Qed.
Lemma both_fail (P Q : Prop) : ~ Q -> ~ P -> P <-> Q.
Proof. tauto. Qed.

Lemma either_case (P Q goal : Prop) : P \/ Q -> (P -> goal) -> (Q -> goal) -> goal.
Proof. tauto. Qed.
Ltac cases P Q := apply (either_case P Q); [clear; lra | intro ..].

(* State a hypothesis once more, with its exponentials and logarithms taken apart. *)
Tactic Notation "restate" constr(P) "after" tactic3(prepare) :=
  lazymatch goal with K : P |- _ =>
    lazymatch goal with |- ?goal => let G := fresh in set (G := goal); generalize K; prepare; intro; subst G end
  end.

Ltac intervals := unfold closed, left_open, everywhere in *; spans; cbv beta in *.
Ltac on_stretch u := intros u ?; intervals; split_hypotheses.

(* A bound on a term that is linear in u follows from the same bound at an end of u's interval. *)
Ltac at_an_end u bound :=
  is_var u; lazymatch goal with |- context [u] => idtac end; pattern u;
  lazymatch goal with |- ?claim _ => let at_bound := eval cbv beta in (claim bound) in
    cbv beta; cut at_bound; [lra |]
  end.
Ltac inside :=
  intervals; repeat split;
  first [ lra | arithmetic
        | match goal with
          | _ : ?a <= ?u |- _ => at_an_end u a; arithmetic
          | _ : ?u <= ?b |- _ => at_an_end u b; arithmetic
          end ].

Ltac undecided x b :=
  lazymatch goal with
  | _ : x < b |- _ => fail | _ : x = b |- _ => fail | _ : x > b |- _ => fail
  | _ => destruct (Rtotal_order x b) as [? | [? | ?]]; try (exfalso; lra)
  end.

(* Replace each value of the loss by the formula of its piece. *)
Ltac write_out :=
  repeat first
  [ match goal with P : agrees _ _ ?phi _ |- context [?phi ?x] => rewrite (P x) by (spans; lra); cbv beta end
  | match goal with P : agrees _ _ ?phi _ |- context [?phi ?x] => rewrite (P x) by inside; cbv beta end
  | match goal with P : agrees _ (_ ?b) ?phi _ |- context [?phi ?x] => undecided x b end ].

(* Two formulas agree, perhaps only because the stretch is a single point. *)
Ltac equal_by prepare :=
  first [ solve [prepare; algebra]
        | exfalso; arithmetic
        | match goal with
          | _ : ?a <= ?u |- _ => is_var u; replace u with a by arithmetic; solve [prepare; algebra]
          | _ : ?u <= ?b |- _ => is_var u; replace u with b by arithmetic; solve [prepare; algebra]
          end ].

Tactic Notation "by_pieces" "after" tactic3(prepare) := cbv beta; write_out; equal_by prepare.
Tactic Notation "by_pieces" := by_pieces after idtac.

Ltac plain x := lazymatch x with
  | context [Rmin] => fail | context [Rmax] => fail | context [Rabs] => fail
  | context [if _ then _ else _] => fail | _ => idtac end.

(* Settle an innermost Min, Max, Abs or test of the goal. *)
Ltac choose prove :=
  match goal with
  | |- context [Rmin ?a ?b] => plain (a, b);
      first [rewrite (Rmin_left a b) by prove | rewrite (Rmin_right a b) by prove]
  | |- context [Rmax ?a ?b] => plain (a, b);
      first [rewrite (Rmax_left a b) by prove | rewrite (Rmax_right a b) by prove]
  | |- context [Rabs ?a] => plain a; first [rewrite (Rabs_pos_eq a) by prove | rewrite (Rabs_left1 a) by prove]
  | |- context [if ?test then _ else _] => plain test; destruct test; [exfalso; prove |]
  | |- context [if ?test then _ else _] => plain test; destruct test; [| exfalso; prove]
  end.
Ltac choose_by_cases :=
  match goal with
  | |- context [if ?test then _ else _] => plain test; destruct test
  | |- context [Rmin ?a ?b] => plain (a, b); destruct (Rle_lt_dec a b)
  | |- context [Rmax ?a ?b] => plain (a, b); destruct (Rle_lt_dec a b)
  | |- context [Rabs ?a] => plain a; destruct (Rle_lt_dec a 0)
  end.

Tactic Notation "by_definition" "after" tactic3(prepare) :=
  repeat first [choose lra | choose arithmetic | choose_by_cases]; equal_by prepare.
Tactic Notation "by_definition" := by_definition after idtac.

Ltac at_point a := apply (agrees_at a).
Ltac meeting := repeat split.

(* The pieces cover the line, and each is smooth up to its ends. *)
Ltac bounded_piece P := apply (bounded_stretch _ _ _ _ P); let u := fresh in on_stretch u; smooth.

(* State what the goal claims, for one stretch of its table. *)
Tactic Notation "stretch" ident(name) constr(low) constr(high) :=
  lazymatch goal with |- stays _ ?F ?m => assert (name : stays (span low high) F m) end.

(* The sign of one factor of a slope, just right of a point. *)
Ltac near_sign high :=
  let throughout prove := (apply (near_span high); [inside | let u := fresh in on_stretch u; prove]) in
  let positive_part f :=
    first [ apply (near_by_value f); [cbv beta; arithmetic | smooth]
          | apply (near_by_slope f); [cbv beta; arithmetic | differentiate; arithmetic] ] in
  let from f := (apply (near_weaken _ (fun u => f u > 0)); [positive_part f | cbv beta; intros; lra]) in
  first [ throughout lra
        | lazymatch goal with
          | |- near _ (fun u => @?f u > @?g u) => from (fun u => f u - g u)
          | |- near _ (fun u => @?f u >= @?g u) => from (fun u => f u - g u)
          | |- near _ (fun u => @?f u < @?g u) => from (fun u => g u - f u)
          | |- near _ (fun u => @?f u <= @?g u) => from (fun u => g u - f u)
          end
        | throughout arithmetic ].
Ltac nearby P high := apply (near_using P); [near_sign high |].

Ltac near_inside := intervals; apply near_and; near_sign Infinite.
Ltac near_formula :=
  lazymatch goal with |- near _ (fun h => @?curve h = _) =>
    lazymatch curve with
    | fun _ => ?c => apply (near_same (fun _ => c))
    | fun h => @?F h + @?G h => eapply (near_termwise Rplus F G); near_formula
    | fun h => @?F h * @?G h => eapply (near_termwise Rmult F G); near_formula
    | fun h => ?phi (@?path h) =>
      match goal with P : agrees _ _ phi _ |- _ => apply (near_piece _ _ _ _ path _ P); near_inside end
    end
  end.

(* The curve tends to the level along the path. That the limit is the level remains to be shown. *)
Ltac tends_along path := eapply (reaches_along path); cbv beta;
  [near_inside | near_formula | cbv beta; smooth | cbv beta].

(** * From the premises, as the argument words them, to those of a lemma *)

Section Rewording.
Variables (J J' : R -> Prop) (F F' : R -> R) (a a' m : R).
Hypothesis Same : forall u, F' u = F u.

Lemma never_rises_reworded : never_rises J F -> (forall u, J' u -> J u) -> never_rises J' F'.
Proof. intros K Inside u v Hu Hv. rewrite !Same. auto. Qed.
Lemma stays_reworded : stays J F m -> (forall u, J' u -> J u) -> stays J' F' m.
Proof. intros K Inside u Hu. rewrite Same. auto. Qed.
Lemma dips_reworded level : dips J F level -> (forall u, J u -> J' u) -> dips J' F' level.
Proof. intros (v & K) Inside. exists v. rewrite Same. intuition. Qed.
Lemma attains_reworded : attains J F m -> (forall u, J u -> J' u) -> attains J' F' m.
Proof. intros (v & K) Inside. exists v. rewrite Same. intuition. Qed.
Lemma reaches_reworded : reaches J F m -> (forall u, J u -> J' u) -> reaches J' F' m.
Proof. intros K Inside e He. apply dips_reworded; auto. Qed.
Lemma stays_near_reworded : stays_near a F m -> a = a' -> stays_near a' F' m.
Proof. intros K <-. apply (near_weaken _ _ _ K). intros u. now rewrite Same. Qed.
Lemma falls_near_reworded : falls_near a F m -> a = a' -> falls_near a' F' m.
Proof. intros K <-. apply (near_weaken _ _ _ K). intros u. now rewrite Same. Qed.
End Rewording.

Ltac same_curve :=
  intro; unfold even_part, mix, shifted, ball_sum, ball_mix, ray_sum;
  lazymatch goal with _ : agrees _ _ ?phi _ |- _ => same_arguments phi end; by_field.
Ltac included := let u := fresh in on_stretch u; inside.

(* Prove the goal on an interval that holds its own. *)
Ltac cover J :=
  lazymatch goal with
  | |- stays _ ?F _ => apply (stays_reworded J _ F)
  | |- never_rises _ ?F => apply (never_rises_reworded J _ F)
  end; [reflexivity | | included].

Ltac join earlier later :=
  lazymatch type of earlier with stays (span _ (_ ?b)) _ _ =>
    apply (stays_joined b _ _ _ _ _ _ earlier) in later; [| meeting]
  end.

Ltac reworded K :=
  lazymatch type of K with
  | never_rises ?J ?F => apply (never_rises_reworded J _ F); [same_curve | exact K | included]
  | stays ?J ?F _ => apply (stays_reworded J _ F); [same_curve | exact K | included]
  | dips ?J ?F _ => apply (dips_reworded J _ F); [same_curve | exact K | included]
  | attains ?J ?F _ => apply (attains_reworded J _ F); [same_curve | exact K | included]
  | reaches ?J ?F _ => apply (reaches_reworded J _ F); [same_curve | exact K | included]
  | stays_near ?a ?F _ => apply (stays_near_reworded F _ a); [same_curve | exact K | algebra]
  | falls_near ?a ?F _ => apply (falls_near_reworded F _ a); [same_curve | exact K | algebra]
  end.

Ltac hypothesis_of_lemma :=
  first [assumption | lazymatch goal with
  | |- _ /\ _ => split; hypothesis_of_lemma
  | |- _ = 0 \/ never_rises _ _ => first [left; reflexivity | right; hypothesis_of_lemma]
  | |- line _ _ (linear _) (margin _) _ _ _ => apply linear_margin; hypothesis_of_lemma
  | |- line _ _ (linear _) _ _ _ _ => apply linear_supremum; hypothesis_of_lemma
  | |- line _ _ _ _ _ _ _ => apply network_margin; hypothesis_of_lemma
  | |- has_norm _ (unit_ball _) _ => apply unit_ball_has_norm; hypothesis_of_lemma
  | |- has_norm _ _ _ => apply sphere_has_norm; hypothesis_of_lemma
  | |- homogeneous (linear _) => apply linear_homogeneous
  | |- homogeneous _ => apply network_homogeneous
  | |- rich _ _ => apply all_functions_rich
  | |- never_rises _ _ => match goal with K : never_rises _ _ |- _ => reworded K end
  | |- reaches _ _ ?m =>
    match goal with
    | K : reaches _ _ m |- _ => reworded K
    | K : attains _ _ m |- _ => apply attains_reaches; reworded K
    end
  | |- ?premise ?J ?F ?m => first [match goal with K : premise _ _ m |- _ => reworded K end | arithmetic]
  | |- _ => arithmetic
  end].
