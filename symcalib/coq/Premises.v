(* What the lemmas need to know of a real function F. An interval is a predicate. *)
Require Import Reals Lra.
Open Scope R_scope.

Definition closed a b (u : R) := a <= u <= b.
Definition left_open a b (u : R) := a < u <= b.
Definition everywhere (u : R) := True.

Definition never_rises (J : R -> Prop) (F : R -> R) := forall u v, J u -> J v -> u <= v -> F v <= F u.
Definition stays (J : R -> Prop) (F : R -> R) m := forall u, J u -> m <= F u.
Definition dips (J : R -> Prop) (F : R -> R) m := exists v, J v /\ F v < m.
Definition attains (J : R -> Prop) (F : R -> R) m := exists v, J v /\ F v = m.
Definition reaches (J : R -> Prop) (F : R -> R) m := forall e, e > 0 -> dips J F (m + e).
Definition bounded_below (F : R -> R) := forall B, exists m, stays (closed (- B) B) F m.

(* P holds of all numbers close enough to a on its right. *)
Definition near a (P : R -> Prop) := exists b, a < b /\ forall u, a < u <= b -> P u.
Definition stays_near a (F : R -> R) m := near a (fun u => m <= F u).
Definition falls_near a (F : R -> R) m := near a (fun u => F u < m).

Lemma attains_reaches J F m : attains J F m -> reaches J F m.
Proof. intros (v & Hv & E) e He. exists v; split; [easy | lra]. Qed.

Lemma attains_at a F m : attains (closed a a) F m -> F a = m.
Proof. intros (v & [Low High] & <-). f_equal; lra. Qed.

Lemma near_and a P Q : near a P -> near a Q -> near a (fun u => P u /\ Q u).
Proof.
  intros (b & Hb & HP) (c & Hc & HQ).
  destruct (Rle_dec b c); [exists b | exists c]; (split; [easy | split; [apply HP | apply HQ]; lra]).
Qed.

Lemma near_weaken a (P Q : R -> Prop) : near a P -> (forall u, P u -> Q u) -> near a Q.
Proof. intros (b & Hb & HP) K. exists b; auto. Qed.

Lemma near_within a b : a < b -> near a (fun u => a < u < b).
Proof. exists ((a + b) / 2); split; intros; lra. Qed.

Lemma near_point a b P : near a P -> a < b -> exists u, a < u < b /\ P u.
Proof.
  intros N Hb. destruct (near_and _ _ _ (near_within a b Hb) N) as (c & Hc & K). exists c. apply K; lra.
Qed.

(* The germ at K * gamma holds all that a slope K reaches at some norm t above gamma. *)
Lemma near_norm K gamma a P : 0 < K -> gamma < 1 -> near a P ->
  exists t, gamma < t <= 1 /\ forall u, a < u <= a + K * (t - gamma) -> P u.
Proof.
  intros HK Hg (b & Hb & HP). assert (E : K * ((b - a) / K) = b - a) by (field; lra).
  set (e := (b - a) / K) in *. assert (0 < e) by nra.
  destruct (Rle_dec (gamma + e) 1); [exists (gamma + e) | exists 1]; (split; [lra |]); intros u Hu; apply HP; nra.
Qed.

Definition even_part (phi : R -> R) u := phi u + phi (- u).
Definition mix (phi : R -> R) eta u := eta * phi u + (1 - eta) * phi (- u).

Lemma even_part_mirror phi u : even_part phi (- u) = even_part phi u.
Proof. unfold even_part. rewrite Ropp_involutive. ring. Qed.

Lemma mix_mirror phi eta u : mix phi (1 - eta) (- u) = mix phi eta u.
Proof. unfold mix. rewrite Ropp_involutive. ring. Qed.

Lemma mix_half phi u : mix phi (1 / 2) u = even_part phi u / 2.
Proof. unfold mix, even_part. lra. Qed.

Lemma stays_mirrored phi a m : stays (closed 0 a) (even_part phi) m -> stays (closed (- a) a) (even_part phi) m.
Proof.
  intros S u [Low High]. destruct (Rle_dec 0 u); [| rewrite <- even_part_mirror]; apply S; split; lra.
Qed.

Lemma mix_bounded phi eta B : bounded_below phi -> 0 <= eta <= 1 ->
  exists m, stays (closed (- B) B) (mix phi eta) m.
Proof.
  intros Bounded Heta. destruct (Bounded B) as [m S]. exists m. intros u [Low High].
  assert (m <= phi u /\ m <= phi (- u)) by (split; apply S; split; lra). unfold mix. nra.
Qed.
