(* A curve just right of a point, from its value there or from its slope. *)
Require Import Reals Lra Psatz.
Require Import Calibration.Premises Calibration.Derivatives Calibration.Tables.
Open Scope R_scope.

Lemma near_using P a (Q : R -> Prop) : near a P -> near a (fun u => P u -> Q u) -> near a Q.
Proof. intros A B. apply (near_weaken _ _ _ (near_and _ _ _ A B)). tauto. Qed.

Lemma near_span high a (P : R -> Prop) :
  left_of (unshut high) a -> (forall u, span (Open a) (unshut high) u -> P u) -> near a P.
Proof.
  intros Order K. destruct high as [| b | b]; [exists (a + 1) | exists ((a + b) / 2) ..];
    (split; [| intros; apply K]); clear K; spans; lra.
Qed.

Lemma near_quotient f a l e : derivable_pt_lim f a l -> e > 0 ->
  near a (fun u => a < u /\ (l - e) * (u - a) < f u - f a < (l + e) * (u - a)).
Proof.
  intros D He. destruct (D e He) as [[h Hh] K]. exists (a + h / 2); split; [lra |]. intros u Hu.
  specialize (K (u - a) ltac:(lra) ltac:(simpl; apply Rabs_def1; lra)). apply Rabs_def2 in K.
  replace (a + (u - a)) with u in K by ring.
  assert (E : (f u - f a) / (u - a) * (u - a) = f u - f a) by (field; lra). set (q := (f u - f a) / (u - a)) in *. nra.
Qed.

Lemma near_by_slope f a : f a >= 0 -> slope_has (fun l => l > 0) f a -> near a (fun u => f u > 0).
Proof. intros Start (l & D & Hl). apply (near_weaken _ _ _ (near_quotient f a l l D Hl)). intros; lra. Qed.

Lemma near_value f a e : smooth_at f a -> e > 0 -> near a (fun u => f a - e < f u < f a + e).
Proof.
  intros Smooth%smooth_continuous He. destruct (Smooth e He) as (h & Hh & K). exists (a + h / 2); split; [lra |].
  intros u Hu. assert (Near : Rabs (f u - f a) < e).
  { apply K. split; [split; [easy | lra] | apply Rabs_def1; lra]. }
  apply Rabs_def2 in Near. lra.
Qed.

Lemma near_by_value f a : f a > 0 -> smooth_at f a -> near a (fun u => f u > 0).
Proof. intros Start Smooth. apply (near_weaken _ _ _ (near_value f a _ Smooth Start)). intros; lra. Qed.

Lemma near_agrees f a high F (P : R -> Prop) : left_of (unshut high) a -> agrees (Open a) (unshut high) F f ->
  near a (fun u => P (f u)) -> near a (fun u => P (F u)).
Proof.
  intros Order E N. apply (near_using _ _ _ N), (near_span high); [easy |]. intros u Hu. now rewrite (E u Hu).
Qed.

Lemma near_change f' a high f (P : R -> Prop) : left_of (unshut high) a -> has_derivative (Open a) high f f' ->
  near a (fun u => P (f' u)) -> near a (fun u => exists l, P l /\ a < u /\ f u - f a = l * (u - a)).
Proof.
  intros Order D N. destruct (near_and _ _ _ N (near_span high a _ Order (fun u Hu => Hu))) as (b & Hb & K).
  exists b; split; [easy |]. intros u Hu. destruct (mean_value f f' a u) as (c & Hc & E); [easy | |].
  - intros c Hc. apply D. destruct (K u Hu) as [_ Span]. clear - Hc Span. destruct high; spans; lra.
  - exists (f' c). split; [apply K; lra | easy].
Qed.

Section Germ.
Variables (f : R -> R) (high : limit) (a : R) (F : R -> R) (m : R).
Hypotheses (Order : left_of (unshut high) a) (Formula : agrees (Open a) (unshut high) F f).

Lemma starts_above : smooth_at f a -> f a > m -> stays_near a F m.
Proof.
  intros Smooth Start. apply (near_agrees f a high F (fun y => m <= y) Order Formula).
  apply (near_weaken _ _ _ (near_value f a (f a - m) Smooth ltac:(lra))). intros; lra.
Qed.

Lemma starts_below : smooth_at f a -> f a < m -> falls_near a F m.
Proof.
  intros Smooth Start. apply (near_agrees f a high F (fun y => y < m) Order Formula).
  apply (near_weaken _ _ _ (near_value f a (m - f a) Smooth ltac:(lra))). intros; lra.
Qed.

Lemma starts_climbing f' : has_derivative (Open a) high f f' -> near a (fun u => f' u >= 0) -> f a >= m ->
  stays_near a F m.
Proof.
  intros D Sign Start. apply (near_agrees f a high F (fun y => m <= y) Order Formula).
  apply (near_weaken _ _ _ (near_change f' a high f (fun l => l >= 0) Order D Sign)). intros u (l & ?). nra.
Qed.

Lemma starts_descending f' : has_derivative (Open a) high f f' -> near a (fun u => f' u < 0) -> f a <= m ->
  falls_near a F m.
Proof.
  intros D Sign Start. apply (near_agrees f a high F (fun y => y < m) Order Formula).
  apply (near_weaken _ _ _ (near_change f' a high f (fun l => l < 0) Order D Sign)). intros u (l & ?). nra.
Qed.

End Germ.

Lemma dips_at_once a high F m : left_of (unshut high) a -> falls_near a F m -> dips (span (Open a) high) F m.
Proof.
  intros Order N. destruct (near_and _ _ _ N (near_span high a _ Order (fun u Hu => Hu))) as (b & Hb & K).
  destruct (K b) as [Dips Span]; [lra |]. exists b; split; [clear - Span; destruct high; spans; lra | easy].
Qed.

(* F tends to m along the path, as its argument falls to 0. *)
Lemma reaches_along (path : R -> R) g J F m : near 0 (fun h => J (path h)) -> near 0 (fun h => F (path h) = g h) ->
  smooth_at g 0 -> g 0 = m -> reaches J F m.
Proof.
  intros Inside E Smooth <- e He.
  destruct (near_point 0 1 _ (near_and _ _ _ Inside (near_and _ _ _ E (near_value g 0 e Smooth He))) Rlt_0_1) as
    (h & _ & ? & ?).
  exists (path h). split; [easy | lra].
Qed.

Lemma near_termwise (op : R -> R -> R) (F G f g : R -> R) a :
  near a (fun h => F h = f h) -> near a (fun h => G h = g h) ->
  near a (fun h => op (F h) (G h) = op (f h) (g h)).
Proof. intros A B. apply (near_weaken _ _ _ (near_and _ _ _ A B)). now intros h [-> ->]. Qed.

Lemma near_same (f : R -> R) a : near a (fun h => f h = f h).
Proof. now apply (near_span Infinite). Qed.

Lemma near_piece low high F f (path : R -> R) a : agrees low high F f -> near a (fun h => span low high (path h)) ->
  near a (fun h => F (path h) = f (path h)).
Proof. intros E N. apply (near_weaken _ _ _ N). auto. Qed.
