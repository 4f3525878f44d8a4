(* What the lemmas use of networks: homogeneity, a Lipschitz bound, symmetry, and single neurons. *)
Require Import Reals Lra Lia Psatz.
Require Import Calibration.Defs Calibration.Vectors Calibration.Criterion Calibration.Ends.
Open Scope R_scope.

Definition symmetric (H : family) := forall f, H f -> H (fun x => - f x).
Definition homogeneous (H : family) := forall f c x, H f -> 0 <= c -> f (scale c x) = c * f x.

(* The ball around a short input holds the origin. *)
Lemma short_input d gamma H l x eta : homogeneous H -> 0 <= eta <= 1 -> norm d x <= gamma ->
  calibrated_at d gamma H l x eta.
Proof.
  intros Hom Heta Hx. pose proof (norm_square d x). apply none_robust; [lra | easy |]. intros f Hf.
  assert (B : ball d gamma x (scale (1 - 1) x)) by (apply ball_shrunk; lra).
  split; intros K; specialize (K _ B); rewrite Hom in K by (easy || lra); lra.
Qed.

Lemma linear_homogeneous d : homogeneous (linear d).
Proof. intros f c x (w & _ & E) _. now rewrite !E, dot_scale. Qed.

Lemma network_homogeneous d n Lambda W : homogeneous (network d n Lambda W).
Proof.
  intros f c x (u & w & _ & _ & E) Hc. rewrite !E. apply sum_scale. intros j.
  rewrite dot_scale. rewrite <- (Rmult_0_r c) at 1. rewrite RmaxRmult by easy. ring.
Qed.

Lemma network_symmetric d n Lambda W : symmetric (network d n Lambda W).
Proof.
  intros f (u & w & Hu & Hw & E). exists (fun j => - u j), w. split; [| split; [easy |]].
  - now rewrite (sum_ext n _ (fun j => Rabs (u j))) by (intros; apply Rabs_Ropp).
  - intros x. rewrite E. symmetry. rewrite (sum_scale n (-1) (fun j => u j * Rmax 0 (dot d (w j) x))); intros; ring.
Qed.

Lemma network_on_ball d n Lambda W gamma f x z : network d n Lambda W f -> ball d gamma x z ->
  f x - Lambda * W * gamma <= f z <= f x + Lambda * W * gamma.
Proof.
  intros (u & w & Hu & Hw & E) Hz. rewrite !E.
  assert (P : 0 <= W * gamma) by (pose proof (dot_on_ball d gamma W (w O) x z (Hw O) Hz); lra).
  enough (- (sum n (fun j => Rabs (u j)) * (W * gamma)) <=
    sum n (fun j => u j * Rmax 0 (dot d (w j) z)) - sum n (fun j => u j * Rmax 0 (dot d (w j) x)) <=
    sum n (fun j => Rabs (u j)) * (W * gamma)) by nra.
  clear Hu E. induction n as [| j IH]; simpl; [lra |].
  pose proof (dot_on_ball d gamma W (w j) x z (Hw j) Hz) as D. set (k := W * gamma) in *.
  assert (M : - k <= Rmax 0 (dot d (w j) z) - Rmax 0 (dot d (w j) x) <= k)
    by (unfold Rmax; repeat destruct Rle_dec; lra).
  enough (- (Rabs (u j) * k) <= u j * (Rmax 0 (dot d (w j) z) - Rmax 0 (dot d (w j) x)) <= Rabs (u j) * k) by lra.
  clear - M. unfold Rabs; destruct Rcase_abs; nra.
Qed.

Lemma network_value d n Lambda W f x : network d n Lambda W f ->
  - (Lambda * W * norm d x) <= f x <= Lambda * W * norm d x.
Proof.
  intros Hf. pose proof (network_on_ball d n Lambda W (norm d x) f x (scale (1 - 1) x) Hf) as B.
  rewrite (network_homogeneous d n Lambda W f) in B by (easy || lra).
  specialize (B ltac:(apply ball_shrunk; lra)). lra.
Qed.

Lemma neuron d n Lambda W c w : (1 <= n)%nat -> 0 < W -> norm d w = 1 -> 0 <= c <= Lambda * W ->
  network d n Lambda W (fun z => c * Rmax 0 (dot d w z)).
Proof.
  intros Hn HW Hw Hc. assert (E : c / W * W = c) by (field; lra). set (a := c / W) in *.
  exists (fun j => match j with O => a | _ => 0 end), (fun _ => scale W w). split; [| split].
  - rewrite sum_first, Rabs_pos_eq; [nra | nra | easy | intros; apply Rabs_R0].
  - intros _. rewrite (norm_multiple d W w), Hw, Rabs_pos_eq by (easy || lra). lra.
  - intros x. rewrite sum_first by (easy || intros; ring).
    rewrite (dot_sym d (scale W w)), dot_scale, (dot_sym d x), <- E.
    rewrite Rmult_assoc, <- (RmaxRmult 0 _ W), Rmult_0_r by lra. easy.
Qed.

(* One neuron with slope c, at w.x = s. *)
Lemma neuron_ends c s d n Lambda W gamma x : (2 <= d)%nat -> (1 <= n)%nat -> 0 < W -> 0 <= gamma ->
  0 <= c <= Lambda * W -> 0 <= s <= norm d x -> exists f, network d n Lambda W f /\ f x = c * s /\
  ends d gamma x f (c * Rmax 0 (s - gamma)) (c * (s + gamma)).
Proof.
  intros Hd Hn HW Hg Hc Hs. destruct (weight_with_value d x s Hd) as (w & Hw & <-); [lra |].
  exists (fun z => c * Rmax 0 (dot d w z)). split; [now apply neuron | split; [now rewrite Rmax_right |]].
  rewrite <- (Rmax_right 0 (dot d w x + gamma)) by lra.
  apply (ends_of_link (fun s => c * Rmax 0 s)); try easy.
  intros u v Le. now apply Rmult_le_compat_l, Rle_max_compat_l.
Qed.

Lemma mirror_signs d gamma x f : (positive d gamma x (fun z => - f z) <-> negative d gamma x f) /\
  (negative d gamma x (fun z => - f z) <-> positive d gamma x f).
Proof. split; split; intros K z Hz; specialize (K z Hz); simpl in *; lra. Qed.

Lemma network_regular d n Lambda W gamma x : (2 <= d)%nat -> (1 <= n)%nat -> 0 < Lambda -> 0 < W ->
  0 <= gamma < norm d x ->
  (exists f, network d n Lambda W f /\ positive d gamma x f) /\
  (exists f, network d n Lambda W f /\ negative d gamma x f).
Proof.
  intros Hd Hn HL HW Hg. assert (HK : 0 < Lambda * W) by nra.
  destruct (neuron_ends (Lambda * W) (norm d x) d n Lambda W gamma x) as (f & Hf & _ & E); try (easy || lra).
  assert (P : positive d gamma x f).
  { apply (ends_signs _ _ _ _ _ _ E). rewrite Rmax_right by lra. apply Rmult_lt_0_compat; lra. }
  split; [now exists f | exists (fun z => - f z)]. split; [now apply network_symmetric | now apply mirror_signs].
Qed.
