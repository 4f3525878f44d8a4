(* The sign of a term, from the signs of its parts. *)
Require Import Reals Lra Psatz Bool.
Open Scope R_scope.

Record signs := Signs { below : bool; zero : bool; above : bool }.
Definition has s x := (x < 0 /\ below s = true) \/ (x = 0 /\ zero s = true) \/ (x > 0 /\ above s = true).

Definition opposite s := Signs (above s) (zero s) (below s).
Definition both s r := Signs (below s && below r) (zero s && zero r) (above s && above r).
Definition times s r :=
  Signs (below s && above r || above s && below r) (zero s || zero r) (below s && below r || above s && above r).
Definition added s r :=
  Signs (below s || below r) (zero s && zero r || below s && above r || above s && below r) (above s || above r).
Definition raised s n := if Nat.even n then Signs false (zero s) true else s.

Local Ltac by_table :=
  unfold has; simpl; intros;
  repeat match goal with K : _ \/ _ |- _ => destruct K | K : _ /\ _ |- _ => destruct K end;
  repeat match goal with K : _ = true |- _ => rewrite K; clear K end; simpl; rewrite ?orb_true_r; simpl.
Local Ltac by_trichotomy x :=
  destruct (Rtotal_order x 0) as [| [|]]; [left | right; left | right; right]; (split; [easy |]);
  (reflexivity || exfalso; nra).

Lemma has_any x : has (Signs true true true) x.
Proof. by_table; by_trichotomy x. Qed.
Lemma has_positive_sign x : x > 0 -> has (Signs false false true) x.
Proof. by_table; by_trichotomy x. Qed.
Lemma has_negative_sign x : x < 0 -> has (Signs true false false) x.
Proof. by_table; by_trichotomy x. Qed.
Lemma has_no_negative_sign x : x >= 0 -> has (Signs false true true) x.
Proof. by_table; by_trichotomy x. Qed.
Lemma has_no_positive_sign x : x <= 0 -> has (Signs true true false) x.
Proof. by_table; by_trichotomy x. Qed.
Lemma has_no_zero x : x <> 0 -> has (Signs true false true) x.
Proof. by_table; by_trichotomy x. Qed.
Lemma has_both s r x : has s x -> has r x -> has (both s r) x.
Proof. by_table; by_trichotomy x. Qed.
Lemma has_opposite s x : has s x -> has (opposite s) (- x).
Proof. by_table; by_trichotomy (- x). Qed.
Lemma has_times s r x y : has s x -> has r y -> has (times s r) (x * y).
Proof. by_table; by_trichotomy (x * y). Qed.
Lemma has_added s r x y : has s x -> has r y -> has (added s r) (x + y).
Proof. by_table; by_trichotomy (x + y). Qed.

Lemma has_inverse s x : has s x -> has s (/ x).
Proof.
  intros [[X ?] | [[-> ?] | [X ?]]]; [left | right; left | right; right];
    auto using Rinv_lt_0_compat, Rinv_0; split; [now apply Rinv_0_lt_compat | easy].
Qed.

Lemma has_raised s x n : has s x -> has (raised s (S n)) (x ^ S n).
Proof.
  intros X. induction n as [| n IH]; [unfold raised; simpl; now rewrite Rmult_1_r |].
  change (x ^ S (S n)) with (x * x ^ S n). unfold raised in *. rewrite Nat.even_succ, <- Nat.negb_even.
  assert (Even : forall m, Nat.even m = true -> 0 <= x ^ m).
  { intros m [k ->]%Nat.even_spec. rewrite pow_mult. apply pow_le. nra. }
  pose proof (Even (S (S n))) as Next. rewrite Nat.even_succ, <- Nat.negb_even in Next.
  change (x ^ S (S n)) with (x * x ^ S n) in Next. assert (Z : x = 0 <-> x ^ S n = 0).
  { split; [intros ->; simpl; ring |]. intros Z. destruct (Req_dec x 0); [easy | now apply pow_nonzero in Z]. }
  specialize (Even (S n)). clear IH. set (y := x ^ S n) in *. clearbody y.
  destruct (Nat.even (S n)); [specialize (Even eq_refl); clear Next | specialize (Next eq_refl); clear Even];
    revert X; (destruct (Req_dec y 0) as [Y | Y]; [pose proof (proj2 Z Y) | assert (x <> 0) by tauto]); clear Z;
    by_table; by_trichotomy (x * y).
Qed.

Lemma has_root s x : has s x -> has (Signs false (zero s || below s) true) (sqrt x).
Proof.
  pose proof (sqrt_pos x). pose proof (sqrt_lt_R0 x). by_table; by_trichotomy (sqrt x).
Qed.

Lemma has_logarithm s x : x > 0 -> has s (x - 1) -> has s (ln x).
Proof.
  intros X. pose proof ln_1. pose proof (ln_increasing x 1). pose proof (ln_increasing 1 x).
  assert (x = 1 -> ln x = 0) by now intros ->. by_table; by_trichotomy (ln x).
Qed.

Lemma has_arctangent s x : has s x -> has s (atan x).
Proof.
  pose proof atan_0. pose proof (atan_increasing x 0). pose proof (atan_increasing 0 x).
  assert (x = 0 -> atan x = 0) by now intros ->. by_table; by_trichotomy (atan x).
Qed.

(* What a set of signs says, in a form that lra reads. *)
Definition meaning s x :=
  match s with
  | Signs false false _ => x > 0 | Signs true false false => x < 0 | Signs true false true => x <> 0
  | Signs false true false => x = 0 | Signs false true true => x >= 0 | Signs true true false => x <= 0
  | Signs true true true => True
  end.

Lemma has_meaning s x : has s x -> meaning s x.
Proof. destruct s as [[|] [|] [|]]; intros [[? ?] | [[? ?] | [? ?]]]; simpl in *; (easy || lra). Qed.

(* These tactics prove [has ?s x], with as few signs as they can. *)
Ltac strict_sign := first [apply has_positive_sign; lra | apply has_negative_sign; lra].
Ltac weak_sign :=
  eapply has_both;
  [ first [apply has_no_negative_sign; lra | apply has_no_zero; assumption | apply has_any]
  | first [apply has_no_positive_sign; lra | apply has_any] ].
Ltac known_sign := first [apply has_positive_sign; assumption | apply has_negative_sign; assumption].

Ltac find_sign :=
  first [known_sign | lazymatch goal with
  | |- has _ (IZR (Zpos _)) => apply has_positive_sign, IZR_lt; reflexivity
  | |- has _ (IZR (Zneg _)) => apply has_negative_sign, IZR_lt; reflexivity
  | |- has _ (exp _) => apply has_positive_sign, exp_pos
  | |- has _ (Rpower _ _) => apply has_positive_sign, exp_pos
  | |- has _ PI => apply has_positive_sign, PI_RGT_0
  | |- has _ (- _) => eapply has_opposite; find_sign
  | |- has _ (/ _) => eapply has_inverse; find_sign
  | |- has _ (_ * _) => eapply has_times; find_sign
  | |- has _ (_ / _) => eapply has_times; find_sign
  | |- has _ (_ ^ S _) => eapply has_raised; find_sign
  | |- has _ (sqrt _) => eapply has_root; find_sign
  | |- has _ (atan _) => eapply has_arctangent; find_sign
  | |- has _ (ln _) => first [eapply has_logarithm; [by_signs | find_sign] | strict_sign | weak_sign]
  | |- has _ (_ + _) => first [strict_sign | eapply has_both; [weak_sign | eapply has_added; find_sign]]
  | |- has _ (_ - _) => first [strict_sign | eapply has_both; [weak_sign | eapply has_added; find_sign]]
  | |- _ => first [strict_sign | weak_sign]
  end]

(* Record the sign of x as the hypothesis K. *)
with sign_as x K find :=
  eassert (K : has _ x) by find; apply has_meaning in K;
  lazymatch type of K with meaning ?s _ =>
    let s := eval vm_compute in s in change (meaning s x) in K; cbv beta iota delta [meaning] in K
  end

(* Compare a term with 0. *)
with by_signs :=
  let x := lazymatch goal with |- ?x <> 0 => x | |- _ ?x 0 => x | |- _ 0 ?x => x end in
  let K := fresh in sign_as x K find_sign; first [exact K | revert K; generalize x; clear; intros; lra].

Ltac note x := let K := fresh "sign" in sign_as x K find_sign.

Ltac termwise_sign :=
  lazymatch goal with
  | |- has _ (_ + _) => eapply has_added; [first_summands | find_sign]
  | |- has _ (_ - _) => eapply has_added; [first_summands | find_sign]
  | |- _ => find_sign
  end

(* They may be one summand in brackets, which Coq does not tell from several. *)
with first_summands :=
  first [ apply has_positive_sign; lra
        | eapply has_both; [first [apply has_no_negative_sign; lra | apply has_any] | termwise_sign] ].

(* The sign of a sum in which each summand shows its own, even if a hypothesis contradicts it. *)
Ltac note_sum x := let K := fresh "sign" in sign_as x K ltac:(idtac; termwise_sign).
