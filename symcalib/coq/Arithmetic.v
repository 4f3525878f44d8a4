(* [arithmetic] proves inequalities and [algebra] equations, with quotients, roots, exp, ln and atan. *)
Require Import Reals Lra Psatz.
Require Import Calibration.Signs Calibration.Fractions.
Open Scope R_scope.

Ltac unless_known P tactic := lazymatch goal with _ : P |- _ => fail | _ => tactic end.

Lemma below_both a b u : u < Rmin a b -> u < a /\ u < b.
Proof. unfold Rmin; destruct Rle_dec; lra. Qed.
Lemma up_to_both a b u : u <= Rmin a b -> u <= a /\ u <= b.
Proof. unfold Rmin; destruct Rle_dec; lra. Qed.

Ltac split_hypotheses :=
  repeat match goal with
  | K : _ /\ _ |- _ => destruct K
  | K : True |- _ => clear K
  | K : _ < Rmin _ _ |- _ => apply below_both in K
  | K : _ <= Rmin _ _ |- _ => apply up_to_both in K
  | K : ~ _ <= _ |- _ => apply Rnot_le_lt in K
  | K : ~ _ < _ |- _ => apply Rnot_lt_le in K
  | K : ~ _ >= _ |- _ => apply Rnot_ge_lt in K
  | K : ~ _ > _ |- _ => apply Rnot_gt_le in K
  end.

(* Run a tactic on each term [f x] in a comparison among the hypotheses, until it fails on all. *)
Ltac each_value f tactic :=
  repeat match goal with _ : ?relation ?a ?b |- _ =>
    lazymatch type of a with R => idtac end;
    match constr:((a, b)) with context [f ?x] => tactic x end
  end.

(* Six decimals of the root of a whole number, whose square and sign are known. *)
Ltac enclose root x :=
  lazymatch x with
  | IZR ?n =>
    let low := eval vm_compute in (Z.sqrt (n * 10 ^ 12)) in
    assert (IZR low / 1000000 <= root) by nra; assert (root <= (IZR low + 1) / 1000000) by nra
  | _ => idtac
  end.

Ltac name_root x :=
  lazymatch x with context [sqrt _] => fail | _ => idtac end;
  let Square := fresh "square" in
  assert (Square : sqrt x * sqrt x = x) by (apply sqrt_sqrt; plainly); note (sqrt x);
  let root := fresh "root" in set (root := sqrt x) in *; clearbody root; enclose root x.

Lemma square_of_product r s a b : r * r = a -> s * s = b -> (r * s) * (r * s) = a * b.
Proof. intros <- <-. ring. Qed.

(* A product of two roots is a root as well, which nra does not find by itself. *)
Ltac multiply_roots :=
  try match goal with A : ?r * ?r = ?a, B : ?s * ?s = ?b |- _ =>
    pose proof (square_of_product r s a b A B); note (r * s)
  end.

(* Marks what has been looked at. *)
Inductive seen (f : R -> R) (x : R) : Prop := Seen.
Inductive compared (f : R -> R) (x y : R) : Prop := Compared.
Ltac see f x := unless_known (seen f x) ltac:(pose proof (Seen f x)).

Definition rising (f : R -> R) := forall x y, x < y -> f x < f y.
Lemma rising_weakly f : rising f -> forall x y, x <= y -> f x <= f y.
Proof. intros F x y [Less | ->]; [left |]; auto with real. Qed.
Lemma rising_back f : rising f -> forall x y, f x < f y -> x < y.
Proof. intros F x y Less. apply Rnot_le_lt. intros Le%(rising_weakly f F). lra. Qed.
Lemma rising_weakly_back f : rising f -> forall x y, f x <= f y -> x <= y.
Proof. intros F x y Le. apply Rnot_lt_le. intros Less%F. lra. Qed.

(* Carry each known order through a rising function, in both directions. *)
Ltac carry_order f Rising :=
  repeat match goal with _ : seen f ?x, _ : seen f ?y |- _ =>
    unless_known (compared f x y) ltac:(pose proof (Compared f x y));
    lazymatch goal with
    | _ : f x < f y |- _ => idtac
    | _ : f y < f x |- _ => idtac
    | _ =>
      tryif constr_eq x y then idtac else
      (try first [ assert (f x < f y) by (apply Rising; first [lra | apply Rminus_lt; by_signs])
                | assert (x < y) by (apply (rising_back f Rising); lra)
                | assert (f x <= f y) by (apply (rising_weakly f Rising); first [lra | apply Rminus_le; by_signs])
                | assert (x <= y) by (apply (rising_weakly_back f Rising); lra) ])
    end
  end;
  repeat match goal with K : compared _ _ _ |- _ => clear K end.

Lemma exp_times_exp x y a b : x = exp a -> y = exp b -> x * y = exp (a + b).
Proof. intros -> ->. now rewrite exp_plus. Qed.
Lemma inverse_of_exp x a : x = exp a -> / x = exp (- a).
Proof. intros ->. now rewrite exp_Ropp. Qed.
Lemma power_of_exp x a n : x = exp a -> x ^ n = exp (IZR (Z.of_nat n) * a).
Proof. intros ->. rewrite <- INR_IZR_INZ, <- Rpower_pow by apply exp_pos. unfold Rpower. now rewrite ln_exp. Qed.

(* Prove [x = exp ?a] for a product x. The tactic shows that a factor which is no exponential is positive. *)
Ltac as_exponential is_positive :=
  lazymatch goal with
  | |- exp _ = _ => reflexivity
  | |- 1 = _ => exact (eq_sym exp_0)
  | |- _ * _ = _ => eapply exp_times_exp; as_exponential is_positive
  | |- _ / _ = _ => eapply exp_times_exp; as_exponential is_positive
  | |- / _ = _ => eapply inverse_of_exp; as_exponential is_positive
  | |- _ ^ _ = _ => eapply power_of_exp; as_exponential is_positive
  | |- _ => symmetry; apply exp_ln; is_positive
  end.

Ltac exponent_of product E is_positive :=
  eassert (E : product = exp _) by as_exponential is_positive; cbn [Z.of_nat Pos.of_succ_nat Pos.succ] in E.

Ltac merge_exponentials :=
  let merge x := (see Ropp x; let E := fresh in exponent_of x E ltac:(idtac; fail)) in
  repeat match goal with _ : ?relation ?a ?b |- _ =>
    lazymatch type of a with R => idtac end;
    match constr:((a, b)) with
    | context [?x * exp ?y] => merge (x * exp y)
    | context [_ * exp ?x * exp ?y] => merge (exp x * exp y)
    | context [exp ?x ^ ?n] => merge (exp x ^ n)
    end
  end.

Ltac about_exp :=
  each_value exp ltac:(fun x => see exp x; pose proof (exp_pos x));
  lazymatch goal with
  | _ : seen exp _ |- _ => try (see exp 0; pose proof exp_0); carry_order exp exp_increasing
  | _ => idtac
  end.

Lemma bounds_on_e : 2 < exp 1 <= 3.
Proof. pose proof (exp_ineq1 1). pose proof exp_le_3. lra. Qed.
Lemma bounds_on_pi : 3 < PI <= 4.
Proof. pose proof PI2_3_2. pose proof PI_4. lra. Qed.

Ltac about_functions :=
  lazymatch goal with _ : context [exp 1] |- _ => destruct bounds_on_e | _ => idtac end;
  lazymatch goal with _ : context [PI] |- _ => destruct bounds_on_pi | _ => idtac end;
  merge_exponentials; about_exp;
  each_value ln ltac:(fun x => see ln x; try (assert (exp (ln x) = x) by (apply exp_ln; plainly)));
  lazymatch goal with _ : seen ln _ |- _ => do 2 about_exp | _ => idtac end;
  each_value atan ltac:(fun x => see atan x; pose proof (atan_bound x));
  lazymatch goal with
  | _ : seen atan _ |- _ => try see atan 0; pose proof atan_0; carry_order atan atan_increasing
  | _ => idtac
  end.

(* A variable that two inequalities pin down is replaced, since nra cannot multiply by its equation alone. *)
Ltac pin_down :=
  repeat match goal with
  | K : ?x = ?y :> R |- _ => first [is_var x; subst x | is_var y; subst y]
  | K : ?a <= ?b |- _ => first [is_var a | is_var b]; assert (a = b) by lra; first [subst a | subst b]
  | K : ?a >= ?b |- _ => first [is_var a | is_var b]; assert (a = b) by lra; first [subst a | subst b]
  end.

Ltac clear_all_divisors := repeat match goal with K : _ |- _ => clear_divisors K end.

Ltac name_inverse x :=
  lazymatch x with IZR _ => fail | context [/ _] => fail | _ => idtac end;
  assert (x * / x = 1) by (apply Rinv_r; plainly); note (/ x);
  let inverse := fresh "inverse" in set (inverse := / x) in *; clearbody inverse.

Ltac split_choices :=
  unfold Rmin, Rmax, Rabs in *;
  repeat match goal with _ : context [if ?test then _ else _] |- _ => destruct test end.

(* The hypotheses contradict each other. *)
Ltac absurd_numbers :=
  split_hypotheses;
  lazymatch goal with
  | K : _ \/ _ |- _ => first [lra | destruct K; absurd_numbers]
  | _ =>
    split_choices; split_hypotheses; about_functions; each_value sqrt name_root; multiply_roots;
    first [ lra
          | clear_all_divisors; first [lra | nra]
          | progress (unfold Rdiv in *; each_value Rinv name_inverse); nra
          | progress pin_down; clear_all_divisors; nra ]
  end.

Ltac arithmetic :=
  first [assumption | lra | lazymatch goal with
  | |- _ /\ _ => split; arithmetic
  | |- _ \/ _ => first [left; arithmetic | right; arithmetic | apply Classical_Prop.NNPP; intro; refuted]
  | |- ~ (_ /\ _) => apply Classical_Prop.or_not_and; arithmetic
  | |- ~ (_ \/ _) => apply Classical_Prop.and_not_or; arithmetic
  | |- _ < Rmin _ _ => apply Rmin_glb_lt; arithmetic
  | |- False => absurd_numbers
  | |- _ <> _ => first [by_signs | intro; absurd_numbers]
  | |- ~ _ => intro; absurd_numbers
  | |- _ = _ => apply Rle_antisym; arithmetic
  | |- _ < _ => first [by_signs | apply Rnot_le_lt; intro; absurd_numbers]
  | |- _ <= _ => first [by_signs | apply Rnot_lt_le; intro; absurd_numbers]
  | |- _ > _ => first [by_signs | apply Rnot_le_lt; intro; absurd_numbers]
  | |- _ >= _ => first [by_signs | apply Rnot_lt_ge; intro; absurd_numbers]
  end]
with refuted :=
  repeat match goal with
  | K : ~ (_ \/ _) |- _ => apply Classical_Prop.not_or_and in K as [? ?]
  | K : ~ (_ /\ _) |- _ => apply Classical_Prop.not_and_or in K as [? | ?]
  end; absurd_numbers.

Ltac have P := lazymatch goal with _ : P |- _ => idtac | _ => assert P by arithmetic end.

(* Record the sign of x, if it has one. *)
Ltac weigh x := try first [have (x > 0) | have (x < 0) | have (x >= 0) | have (x <= 0)].

Ltac by_field := first [reflexivity | ring | field; arithmetic].

Ltac replace_by old new proof :=
  tryif constr_eq old new then fail else (let E := fresh in assert (E : old = new) by proof; rewrite E; clear E).

(* Try a tactic once on each argument of f in the goal. *)
Ltac for_values f tactic :=
  let rec go done :=
    match goal with
    | |- context [f ?x] => lazymatch done with context [Seen f x] => fail | _ => try tactic x; go (Seen f x, done) end
    | _ => idtac
    end in
  go tt.

(* Give equal arguments of f one spelling. *)
Ltac same_arguments f :=
  for_values f ltac:(fun x => for_values f ltac:(fun y => replace_by (f y) (f x) ltac:(apply f_equal; by_field))).

Lemma atan_of_opposite x y : y = - x -> - atan x = atan y.
Proof. intros ->. now rewrite atan_opp. Qed.

Ltac same_arctangents :=
  same_arguments atan;
  repeat match goal with |- context [atan ?x] =>
    first [ replace (atan x) with 0 by (rewrite <- atan_0 at 1; apply f_equal; by_field)
          | replace (atan x) with (PI / 4) by (rewrite <- atan_1; apply f_equal; by_field)
          | match goal with |- context [atan ?y] =>
              replace (atan y) with (- atan x) by (apply atan_of_opposite; by_field)
            end ]
  end.

Lemma logarithm_is x a b : x = exp a -> b = x -> a = ln b.
Proof. intros -> ->. now rewrite ln_exp. Qed.

Lemma exponential_is x a b : x = exp a -> b = a -> exp b = x.
Proof. now intros -> ->. Qed.

(* Write each exponential that equals the product as that product. *)
Ltac split_exponential product :=
  try (let E := fresh in exponent_of product E arithmetic;
    for_values exp ltac:(fun b => replace_by (exp b) product ltac:(apply (exponential_is _ _ _ E); by_field)); clear E).

(* Write each logarithm of the product as a sum. *)
Ltac split_logarithm product :=
  try (let E := fresh in exponent_of product E arithmetic;
    lazymatch type of E with _ = exp ?a =>
      for_values ln ltac:(fun b => replace_by (ln b) a ltac:(symmetry; apply (logarithm_is _ _ _ E); by_field))
    end; clear E).

Ltac exponentials := cbv beta; unfold Rpower, tanh, sinh, cosh.

Ltac with_roots :=
  lazymatch goal with
  | |- context [sqrt _] =>
    repeat match goal with |- context [sqrt ?x] => name_root x end;
    lazymatch goal with
    | A : ?a * ?a = _, B : ?b * ?b = _, C : ?c * ?c = _ |- _ => field [A B C]
    | A : ?a * ?a = _, B : ?b * ?b = _ |- _ => field [A B]
    | A : ?a * ?a = _ |- _ => field [A]
    end; arithmetic
  end.

Ltac equation :=
  cbv beta;
  first [ by_field
        | same_arguments sqrt; same_arguments exp; same_arguments ln; same_arctangents;
          first [by_field | with_roots | lra | progress pin_down; by_field | arithmetic] ].

Tactic Notation "algebra" := equation.
Tactic Notation "algebra" "after" tactic3(prepare) := prepare; equation.

(* Record the sign of x, which equals the product. *)
Ltac note_through product x :=
  let K := fresh "sign" in sign_as product K find_sign;
  first [replace product with x in K by equation | clear K].

Lemma sign_of_exponent n x : n > 0 ->
  (exp (n * x) > 1 -> x > 0) /\ (exp (n * x) >= 1 -> x >= 0) /\
  (exp (n * x) < 1 -> x < 0) /\ (exp (n * x) <= 1 -> x <= 0).
Proof.
  intros Hn. pose proof exp_0. pose proof (exp_increasing 0 (n * x)). pose proof (exp_increasing (n * x) 0).
  destruct (Rtotal_order x 0) as [| [-> |]];
    [assert (n * x < 0) by nra | rewrite Rmult_0_r | assert (0 < n * x) by nra]; lra.
Qed.

(* Compare exp (n * x) with 1, in place of x with 0. *)
Ltac exponentiate n :=
  lazymatch goal with
  | |- ?x > 0 => apply (proj1 (sign_of_exponent n x ltac:(lra)))
  | |- ?x >= 0 => apply (proj1 (proj2 (sign_of_exponent n x ltac:(lra))))
  | |- ?x < 0 => apply (proj1 (proj2 (proj2 (sign_of_exponent n x ltac:(lra)))))
  | |- ?x <= 0 => apply (proj2 (proj2 (proj2 (sign_of_exponent n x ltac:(lra)))))
  end.

(* The tactic is a suggestion: where it fails, arithmetic may not. *)
Tactic Notation "get" constr(P) "by" tactic3(suggestion) := first [assert P by (lra || suggestion) | have P].

Lemma difference_lt x a b : a - b = x -> x < 0 -> a < b.
Proof. lra. Qed.
Lemma difference_le x a b : a - b = x -> x <= 0 -> a <= b.
Proof. lra. Qed.
Lemma difference_gt x a b : a - b = x -> x > 0 -> a > b.
Proof. lra. Qed.
Lemma difference_ge x a b : a - b = x -> x >= 0 -> a >= b.
Proof. lra. Qed.

(* Compare a with b, given a product that shows its sign. That it is a - b remains to be shown. *)
Ltac difference product :=
  cbv beta;
  lazymatch goal with
  | |- _ < _ => apply (difference_lt product)
  | |- _ <= _ => apply (difference_le product)
  | |- _ > _ => apply (difference_gt product)
  | |- _ >= _ => apply (difference_ge product)
  end; [| first [by_signs | arithmetic]].
