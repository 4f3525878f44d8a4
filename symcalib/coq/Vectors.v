(* Euclidean space, and the values that a weight vector gives on it. *)
Require Import Reals Lra Lia Psatz.
Require Import Calibration.Defs.
Open Scope R_scope.

Lemma sum_ext n a b : (forall i, (i < n)%nat -> a i = b i) -> sum n a = sum n b.
Proof. induction n; simpl; intros E; [easy |]. rewrite IHn, E; auto. Qed.

Lemma sum_scale n c a b : (forall i, b i = c * a i) -> sum n b = c * sum n a.
Proof. intros E. induction n; simpl; [| rewrite IHn, E]; ring. Qed.

Lemma sum_first n a : (1 <= n)%nat -> (forall i, a (S i) = 0) -> sum n a = a O.
Proof. intros Hn Z. induction Hn as [| [| n] Hn IH]; simpl in *; [ring | lia | rewrite IH, Z; ring]. Qed.

Lemma dot_sym d u v : dot d u v = dot d v u.
Proof. apply sum_ext; intros; ring. Qed.

Lemma dot_nonneg d u : 0 <= dot d u u.
Proof. unfold dot. induction d; simpl; nra. Qed.

Lemma dot_combination d a u b v w z : (forall i, w i = a * u i + b * v i) ->
  dot d z w = a * dot d z u + b * dot d z v.
Proof. intros E. unfold dot. induction d; simpl; [| rewrite IHd, E]; ring. Qed.

Lemma dot_square d a u b v w : (forall i, w i = a * u i + b * v i) ->
  dot d w w = a * a * dot d u u + 2 * a * b * dot d u v + b * b * dot d v v.
Proof. intros E. unfold dot. induction d; simpl; [| rewrite IHd, E]; ring. Qed.

Definition scale c (x : vec) : vec := fun i => c * x i.

Lemma dot_scale d w c x : dot d w (scale c x) = c * dot d w x.
Proof. apply sum_scale. intros; unfold scale; ring. Qed.

Lemma norm_square d u : 0 <= norm d u /\ dot d u u = norm d u * norm d u.
Proof. split; [apply sqrt_pos | symmetry; apply sqrt_sqrt, dot_nonneg]. Qed.

Lemma norm_is d u t : 0 <= t -> dot d u u = t * t -> norm d u = t.
Proof. intros Ht E. unfold norm. rewrite E. now apply sqrt_square. Qed.

Lemma norm_multiple d c u w : (forall i, w i = c * u i) -> norm d w = Rabs c * norm d u.
Proof.
  intros E. destruct (norm_square d u) as [P U]. pose proof (Rabs_pos c). apply norm_is; [nra |].
  rewrite (dot_square d c u 0 u), U by (intros; rewrite E; ring). unfold Rabs; destruct Rcase_abs; ring.
Qed.

Lemma cauchy_schwarz d w x : - (norm d w * norm d x) <= dot d w x <= norm d w * norm d x.
Proof.
  destruct (norm_square d w) as [Hw W], (norm_square d x) as [Hx X].
  assert (Q : forall a b, 0 <= a * a * dot d w w + 2 * a * b * dot d w x + b * b * dot d x x).
  { intros a b. rewrite <- (dot_square d a w b x (fun i => a * w i + b * x i)) by easy. apply dot_nonneg. }
  rewrite W, X in Q. set (p := norm d w) in *. set (q := norm d x) in *. set (s := dot d w x) in *.
  assert (s * s <= (p * q) * (p * q)).
  { destruct Hw as [Hw | <-].
    - specialize (Q s (- (p * p))). apply Rmult_le_reg_l with (p * p); [nra | lra].
    - specialize (Q (- (q * q + 1)) (s * 1)). assert (0 <= q * q * (s * s)) by nra. lra. }
  assert (0 <= p * q) by nra. set (r := p * q) in *. clearbody r s. clear - H H0. nra.
Qed.

Lemma ball_centre d gamma x : 0 <= gamma -> ball d gamma x x.
Proof. intros. unfold ball. rewrite (norm_multiple d 0 x), Rabs_R0 by (intros; ring). lra. Qed.

Lemma ball_shrunk d gamma x c : 0 <= c -> c * norm d x <= gamma -> ball d gamma x (scale (1 - c) x).
Proof.
  intros. unfold ball. rewrite (norm_multiple d (- c) x) by (intros; unfold scale; ring).
  now rewrite Rabs_Ropp, Rabs_pos_eq.
Qed.

Definition plane (a b : R) : vec := fun i => match i with 0%nat => a | 1%nat => b | _ => 0 end.

Lemma dot_plane d a b x : (2 <= d)%nat -> dot d (plane a b) x = a * x 0%nat + b * x 1%nat.
Proof.
  unfold dot. induction 1 as [| d Hd IH]; [simpl; ring |].
  cbn [sum]. rewrite IH. destruct d as [| [| d]]; [lia | lia | simpl; ring].
Qed.

Lemma input_of_norm d t : (2 <= d)%nat -> 0 <= t -> exists x, norm d x = t.
Proof.
  intros Hd Ht. exists (plane t 0). apply norm_is; [easy |]. rewrite dot_plane by easy. simpl; ring.
Qed.

Lemma orthogonal d x : (2 <= d)%nat -> exists u, dot d u u = 1 /\ dot d u x = 0.
Proof.
  intros Hd. destruct (Req_dec (x 0%nat) 0) as [Z | Z].
  - exists (plane 1 0). rewrite !dot_plane by easy. simpl; lra.
  - set (k := x 1%nat / x 0%nat). assert (P : 0 < 1 + k * k) by nra.
    pose proof (sqrt_lt_R0 _ P) as Hr. pose proof (sqrt_sqrt _ (Rlt_le _ _ P)) as E.
    set (r := sqrt (1 + k * k)) in *.
    exists (plane (- k / r) (1 / r)). rewrite !dot_plane by easy. simpl. split.
    + replace 1 with ((1 + k * k) / (r * r)) at 3 by (rewrite E; field; lra). field; lra.
    + unfold k. field. lra.
Qed.

Lemma unit_weight d w x : norm d w = 1 -> - norm d x <= dot d w x <= norm d x.
Proof. intros Hw. pose proof (cauchy_schwarz d w x) as C. rewrite Hw in C. lra. Qed.

(* s = w.x fills [-t, t], where t is the norm of x. *)
Lemma weight_with_value d x s : (2 <= d)%nat -> - norm d x <= s <= norm d x ->
  exists w, norm d w = 1 /\ dot d w x = s.
Proof.
  intros Hd Hs. destruct (orthogonal d x Hd) as (u & U & UX), (norm_square d x) as [Ht X].
  set (t := norm d x) in *.
  assert (exists a, a * (t * t) = s /\ a * s <= 1) as (a & A & A1).
  { destruct (Req_dec t 0); [exists 0; lra |].
    assert (E : s / (t * t) * (t * t) = s) by (field; lra).
    exists (s / (t * t)); split; [easy |].
    apply Rmult_le_reg_r with (t * t); [nra |].
    rewrite Rmult_assoc, (Rmult_comm s), <- Rmult_assoc, E. nra. }
  assert (C : sqrt (1 - a * s) * sqrt (1 - a * s) = 1 - a * s) by (apply sqrt_sqrt; lra).
  set (c := sqrt (1 - a * s)) in *.
  exists (fun i => c * u i + a * x i); split.
  - apply norm_is; [lra |]. rewrite (dot_square d c u a x), U, UX, X, C, <- A by easy. ring.
  - rewrite dot_sym, (dot_combination d c u a x), (dot_sym d x u), UX, X by easy. lra.
Qed.

Lemma dot_on_ball d gamma W w x z : norm d w <= W -> ball d gamma x z ->
  dot d w x - W * gamma <= dot d w z <= dot d w x + W * gamma.
Proof.
  unfold ball. intros Hw Hz. pose proof (cauchy_schwarz d w (fun i => z i - x i)) as C.
  rewrite (dot_combination d 1 z (-1) x) in C by (intros; ring).
  enough (norm d w * norm d (fun i => z i - x i) <= W * gamma) by lra.
  apply Rmult_le_compat; (apply sqrt_pos || easy).
Qed.

(* On the ball around x, w.z fills [s - gamma, s + gamma]. *)
Lemma point_with_value d gamma w x c : norm d w = 1 -> - gamma <= c <= gamma ->
  exists z, ball d gamma x z /\ dot d w z = dot d w x + c.
Proof.
  intros Hw Hc. destruct (norm_square d w) as [_ W]. rewrite Hw in W.
  exists (fun i => 1 * x i + c * w i); split.
  - unfold ball. rewrite (norm_multiple d c w), Hw, Rmult_1_r by (intros; ring). now apply Rabs_le.
  - rewrite (dot_combination d 1 x c w), W by easy. ring.
Qed.
