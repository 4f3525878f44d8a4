(* The inner risks of a hypothesis, from its least and greatest value on the ball. *)
Require Import Reals Lra Psatz.
Require Import Calibration.Defs Calibration.Vectors Calibration.Premises Calibration.Criterion.
Open Scope R_scope.

Definition ends d gamma x (f : vec -> R) low high :=
  (forall z, ball d gamma x z -> low <= f z <= high) /\
  (exists z, ball d gamma x z /\ f z = low) /\ (exists z, ball d gamma x z /\ f z = high).

Lemma ends_of_link (g : R -> R) d gamma w x f : 0 <= gamma -> norm d w = 1 ->
  (forall u v, u <= v -> g u <= g v) -> (forall z, f z = g (dot d w z)) ->
  ends d gamma x f (g (dot d w x - gamma)) (g (dot d w x + gamma)).
Proof.
  intros Hg Hw Rises E. split; [| split].
  - intros z Hz. pose proof (dot_on_ball d gamma 1 w x z (Req_le _ _ Hw) Hz). rewrite E. split; apply Rises; lra.
  - destruct (point_with_value d gamma w x (- gamma) Hw) as (z & Hz & V); [lra |]. exists z. now rewrite E, V.
  - destruct (point_with_value d gamma w x gamma Hw) as (z & Hz & V); [lra |]. exists z. now rewrite E, V.
Qed.

Lemma ends_signs d gamma x f low high : ends d gamma x f low high ->
  (positive d gamma x f <-> 0 < low) /\ (negative d gamma x f <-> high < 0).
Proof.
  intros (Between & (a & Ha & <-) & (b & Hb & <-)).
  split; (split; [auto |]); intros Sign z Hz; specialize (Between z Hz); lra.
Qed.

Lemma margin_risk phi f x eta : has_risk (margin phi) f x eta (mix phi eta (f x)).
Proof.
  intros r. unfold risk_at_most, margin, mix. replace (-1 * f x) with (- f x) by ring. rewrite Rmult_1_l.
  split; [auto | now intros Le a b -> ->].
Qed.

Lemma supremum_at_most d gamma phi f x eta r : risk_at_most (supremum d gamma phi) f x eta r <->
  forall a b, ball d gamma x a -> ball d gamma x b -> eta * phi (f a) + (1 - eta) * phi (- f b) <= r.
Proof.
  assert (Minus : forall v, -1 * v = - v) by (intros; ring). split.
  - intros Risk a b Ha Hb. apply Risk; [exists a; now rewrite Rmult_1_l | exists b; now rewrite Minus].
  - intros Risk u v (a & Ha & ->) (b & Hb & ->). rewrite Rmult_1_l, Minus. auto.
Qed.

Lemma supremum_at_least d gamma phi f x eta low high r : ends d gamma x f low high ->
  risk_at_most (supremum d gamma phi) f x eta r -> eta * phi low + (1 - eta) * phi (- high) <= r.
Proof. intros (_ & (a & Ha & <-) & (b & Hb & <-)). rewrite supremum_at_most. auto. Qed.

Lemma supremum_risk J d gamma phi f x eta low high : 0 <= eta <= 1 -> ends d gamma x f low high ->
  never_rises J phi -> (forall v, low <= v <= high -> J v /\ J (- v)) ->
  has_risk (supremum d gamma phi) f x eta (eta * phi low + (1 - eta) * phi (- high)).
Proof.
  intros Heta (Between & (a & Ha & <-) & (b & Hb & <-)) Falls Inside r. rewrite supremum_at_most.
  split; [auto |]. intros Le a' b' Ha' Hb'. pose proof (Between a' Ha'). pose proof (Between b' Hb').
  assert (phi (f a') <= phi (f a)) by (apply Falls; try apply Inside; lra).
  assert (phi (- f b') <= phi (- f b)) by (apply Falls; try apply Inside; lra). nra.
Qed.
