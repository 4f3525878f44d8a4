(* Multiply an inequality by its least common denominator, since lra and nra do not cancel. *)
Require Import Reals Lra Psatz.
Require Import Calibration.Signs.
Open Scope R_scope.

(* An outermost divisor of e that is no number and no product, or tt. *)
Ltac divisor e :=
  let either x y := lazymatch divisor x with tt => divisor y | ?b => b end in
  lazymatch e with
  | ?x + ?y => either x y
  | ?x - ?y => either x y
  | ?x * ?y => either x y
  | ?x / ?y => either x (/ y)
  | - ?x => divisor x
  | ?x ^ S _ => divisor x
  | / IZR _ => tt
  | / (?x * ?y) => either (/ x) (/ y)
  | / (?x ^ S _) => divisor (/ x)
  | / (_ ^ O) => tt
  | / ?x => x
  | _ => tt
  end.

(* e * b with one division by b less, or tt if e has none. *)
Ltac cancel b e :=
  let scaled x := lazymatch cancel b x with tt => constr:(x * b) | ?y => y end in
  let termwise op x y :=
    lazymatch cancel b x with
    | tt => lazymatch cancel b y with tt => tt | ?y' => constr:(op (x * b) y') end
    | ?x' => let y' := scaled y in constr:(op x' y')
    end in
  lazymatch e with
  | / b => constr:(1)
  | ?x + ?y => termwise Rplus x y
  | ?x - ?y => termwise Rminus x y
  | ?x * ?y =>
    lazymatch cancel b x with
    | tt => lazymatch cancel b y with tt => tt | ?y' => constr:(x * y') end
    | ?x' => constr:(x' * y)
    end
  | ?x / ?y => cancel b (x * / y)
  | - ?x => lazymatch cancel b x with tt => tt | ?x' => constr:(- x') end
  | ?x ^ S ?n => lazymatch cancel b x with tt => tt | ?x' => constr:(x' * x ^ n) end
  | / (?x * ?y) => cancel b (/ x * / y)
  | / (?x ^ S ?n) => cancel b (/ x * / x ^ n)
  | _ => tt
  end.

Definition same_sign x y := (x < 0 /\ y < 0) \/ (x = 0 /\ y = 0) \/ (x > 0 /\ y > 0).

Lemma same_sign_refl x : same_sign x x.
Proof. unfold same_sign; lra. Qed.
Lemma times_positive b x y z : b > 0 -> (b <> 0 -> x * b = y) -> same_sign y z -> same_sign x z.
Proof. intros B <-; [| lra]. unfold same_sign. intros [[] | [[] | []]]; [left | right; left | right; right]; nra. Qed.
Lemma times_negative b x y z : b < 0 -> (b <> 0 -> x * b = y) -> same_sign (- y) z -> same_sign x z.
Proof. intros B <-; [| lra]. unfold same_sign. intros [[] | [[] | []]]; [left | right; left | right; right]; nra. Qed.

Lemma cleared_lt a b z : same_sign (a - b) z -> a < b -> z < 0.
Proof. unfold same_sign; lra. Qed.
Lemma cleared_le a b z : same_sign (a - b) z -> a <= b -> z <= 0.
Proof. unfold same_sign; lra. Qed.
Lemma cleared_gt a b z : same_sign (a - b) z -> a > b -> z > 0.
Proof. unfold same_sign; lra. Qed.
Lemma cleared_ge a b z : same_sign (a - b) z -> a >= b -> z >= 0.
Proof. unfold same_sign; lra. Qed.
Lemma cleared_eq a b z : same_sign (a - b) z -> a = b -> z = 0.
Proof. unfold same_sign; lra. Qed.

Ltac plainly := first [assumption | lra | by_signs | nra].

(* Prove [same_sign x ?z] for a z without divisors. *)
Ltac multiply_out :=
  lazymatch goal with |- same_sign ?x _ =>
    lazymatch divisor x with
    | tt => apply same_sign_refl
    | ?b =>
      let y := cancel b x in
      first [ eapply (times_positive b x y); [first [assumption | lra | by_signs] | ..]
            | eapply (times_negative b x y); [plainly | ..]
            | eapply (times_positive b x y); [nra | ..] ];
      [intro; field; repeat split; plainly | multiply_out]
    end
  end.

(* Turn the hypothesis K into one without divisors. It fails if there are none. *)
Ltac clear_divisors K :=
  lazymatch type of K with ?relation ?a ?b =>
    lazymatch divisor (a - b) with tt => fail | _ => idtac end;
    let E := fresh in eassert (E : same_sign (a - b) _) by multiply_out;
    lazymatch relation with
    | Rlt => apply (cleared_lt _ _ _ E) in K
    | Rle => apply (cleared_le _ _ _ E) in K
    | Rgt => apply (cleared_gt _ _ _ E) in K
    | Rge => apply (cleared_ge _ _ _ E) in K
    | @eq R => apply (cleared_eq _ _ _ E) in K
    end; clear E
  end.
