(* Supremum-based surrogates on the ReLU family with a bias. The narrowest ball at norm gamma - w is (u, u + w). *)
Require Import Reals Lra Psatz.
From Calibration Require Import Defs Premises Criterion Ends Relu.
Open Scope R_scope.

Definition ball_sum (phi : R -> R) w u := phi u + phi (- (u + w)).

Lemma ball_sum_mirror phi w u : ball_sum phi w (- (u + w)) = ball_sum phi w u.
Proof. unfold ball_sum. replace (- (- (u + w) + w)) with u by ring. ring. Qed.

Lemma never_rises_bounded phi : never_rises everywhere phi -> bounded_below phi.
Proof. intros Falls B. exists (phi B). intros u [_ Hu]. now apply Falls. Qed.

Lemma short_narrowest gamma w b : 0 <= w <= gamma -> let p := {| along := - (gamma - w); bias := b |} in
  value (- gamma) p = b /\ value gamma p = b + w.
Proof. intros Hw p; subst p. pairs. Qed.

Lemma short_ball gamma G w p : 0 <= w <= gamma -> box (gamma - w) G p ->
  value (- gamma) p = bias p /\ - G <= bias p <= G /\ bias p + w <= value gamma p.
Proof. pairs. Qed.

Theorem relu_ball_straddler d gamma G phi w m : (2 <= d)%nat -> 0 < gamma < 1 -> 0 < G -> 0 <= w <= gamma ->
  bounded_below phi -> never_rises (closed (- gamma) gamma) phi ->
  reaches (fun u => - w <= u <= 0 /\ - G <= u) (ball_sum phi w) m -> stays (left_open 0 G) (ball_sum phi w) m ->
  ~ calibrated d gamma (unit_ball d) (relu d G) (supremum d gamma phi).
Proof.
  intros Hd Hgamma HG Hw Bounded Falls Reaches Stays. destruct (Bounded (G + w)) as [least Least].
  pose proof (fun b => short_narrowest gamma w b Hw) as Narrow. cbv zeta in Narrow.
  assert (Bad : forall q, value (- gamma) q <= 0 <= value gamma q -> bad_pair gamma G (gamma - w) (1 / 2) q).
  { intros q Hq. exists {| along := - (gamma - w); bias := G |}. pose proof (Narrow G).
    split; [unfold box; simpl | left]; lra. }
  apply (relu_bad_level (gamma - w) (1 / 2) (m / 2) least); [easy | lra | |].
  - intros e He. destruct (Reaches e He) as (v & Hv & Near). exists {| along := - (gamma - w); bias := v |}.
    destruct (Narrow v) as [A B]. split; [unfold box; simpl; lra | split; [apply Bad; lra |]].
    intros x f (_ & Ends & _). rewrite A, B in Ends.
    apply (supremum_risk _ _ _ _ _ _ (1 / 2) _ _ ltac:(lra) Ends Falls); unfold closed, ball_sum in *; intros; lra.
  - intros x f p r Hp (_ & _ & Values) Risk. destruct (short_ball gamma G w p Hw Hp) as (Low & Hb & High).
    destruct (Values (- gamma)) as (a & Ha & A), (Values (w - along p)) as (b & Hb' & B); try (unfold box in Hp; lra).
    replace (value (w - along p) p) with (bias p + w) in B by (clear - Hw; pairs).
    rewrite supremum_at_most in Risk. specialize (Risk a b Ha Hb'). rewrite A, B, Low in Risk. clear A B.
    pose proof (Least (bias p)). pose proof (Least (- (bias p + w))). split; [unfold closed in *; lra |].
    assert (Cases : value (- gamma) p <= 0 <= value gamma p \/ 0 < bias p \/ bias p + w < 0) by lra.
    destruct Cases as [Straddles | Robust]; [auto | right].
    enough (m <= ball_sum phi w (bias p)) by (unfold ball_sum in *; lra).
    destruct Robust; [| rewrite <- ball_sum_mirror]; apply Stays; split; lra.
Qed.

Section Balls.
Variables (d : nat) (gamma G : R) (phi : R -> R).
Hypotheses (Hd : (2 <= d)%nat) (Hgamma : 0 < gamma < 1) (Falls : never_rises everywhere phi).
Let Calibrated := calibrated d gamma (unit_ball d) (relu d G) (supremum d gamma phi).
Let Setting := relu_supremum d gamma phi Hd Hgamma Falls.

Let falls u v : u <= v -> phi v <= phi u.
Proof. now apply Falls. Qed.

Lemma narrowest t b : 0 <= t -> let p := {| along := - t; bias := b |} in
  value (- gamma) p = b /\ value gamma p = b + Rmax 0 (gamma - t).
Proof. intros Ht p; subst p. pairs. Qed.

Lemma no_narrower t p : box t G p -> - G <= value (- gamma) p /\
  value (- gamma) p + Rmax 0 (gamma - t) <= value gamma p.
Proof. pairs. Qed.

Lemma minimum_at_every_width : (forall w, 0 <= w <= gamma -> exists n m, n < m /\
    attains (closed 0 (G - w)) (ball_sum phi w) n /\ stays (closed 0 (G + 1)) (ball_sum phi w) n /\
    stays (closed (- w) 0) (ball_sum phi w) m) -> Calibrated.
Proof.
  intros Tables. apply (relu_calibrated _ _ _ _ _ _ Setting). intros t eta Ht Heta.
  pose proof (fun b => narrowest t b (proj1 Ht)) as Narrow. pose proof (no_narrower t) as Wide. cbv zeta in Narrow.
  assert (Hw : 0 <= Rmax 0 (gamma - t) <= gamma) by pairs. set (w := Rmax 0 (gamma - t)) in *. clearbody w.
  destruct (Tables w Hw) as (n & m & Less & (v & [Hv HvG] & V) & Least & Stays). clear Tables.
  assert (Gain : phi v + (m - n) <= phi 0).
  { specialize (Stays 0 ltac:(split; lra)). pose proof (falls (- (v + w)) (- (0 + w))). unfold ball_sum in *. lra. }
  assert (Sums : forall p, box t G p -> let sum := phi (value (- gamma) p) + phi (- value gamma p) in
    n <= sum /\ (value (- gamma) p <= 0 <= value gamma p -> m <= sum)).
  { intros p Hp. destruct (Wide p Hp) as [Low Width].
    assert (High : value (- gamma) p <= G + 1) by (clear - Hp Ht Hgamma; pairs).
    set (a := value (- gamma) p) in *. set (b := value gamma p) in *. cbv zeta.
    pose proof (falls (- b) (- (a + w)) ltac:(lra)). destruct (Rle_dec (- w) a).
    - specialize (Least a). specialize (Stays a). unfold closed, ball_sum in *. lra.
    - specialize (Least (- (a + w))). rewrite ball_sum_mirror in Least. specialize (Stays (- w)).
      pose proof (falls a (- w)). pose proof (falls (- b) (- (- w + w))). unfold closed, ball_sum in *. lra. }
  unfold ball_sum in V. clear Least Stays Wide. destruct (Rtotal_order eta (1 / 2)) as [E | [E | E]].
  - exists ((1 - 2 * eta) * (m - n)); split; [nra |]. intros p [Sum _]%Sums (q & _ & O).
    exists {| along := - t; bias := - (v + w) |}. split; [unfold box; simpl; lra |].
    unfold pair_risk. destruct (Narrow (- (v + w))) as [-> ->]. replace (- (- (v + w) + w)) with v by ring.
    assert (B : phi 0 <= phi (- value gamma p)) by (apply falls; unfold outranked in O; lra).
    assert (B' : phi v + (m - n) <= phi (- value gamma p)) by lra. clear - B' Sum V E Heta. subst n. nra.
  - exists ((m - n) / 2); split; [lra |]. intros p [_ Sum]%Sums (q & _ & O).
    exists {| along := - t; bias := v |}. split; [unfold box; simpl; lra |].
    unfold pair_risk. destruct (Narrow v) as [-> ->]. unfold outranked in O. subst eta. lra.
  - exists ((2 * eta - 1) * (m - n)); split; [nra |]. intros p [Sum _]%Sums (q & _ & O).
    exists {| along := - t; bias := v |}. split; [unfold box; simpl; lra |].
    unfold pair_risk. destruct (Narrow v) as [-> ->].
    assert (B : phi 0 <= phi (value (- gamma) p)) by (apply falls; unfold outranked in O; lra).
    assert (B' : phi v + (m - n) <= phi (value (- gamma) p)) by lra. clear - B' Sum V E Heta. subst n. nra.
Qed.

Theorem relu_ball_overshoot w m : 0 <= w <= gamma -> w < G ->
  stays (closed 0 (G - w)) (ball_sum phi w) m -> dips (left_open (G - w) G) (ball_sum phi w) m -> ~ Calibrated.
Proof.
  intros Hw HG Stays (v & [Hv HvG] & Dips).
  destruct (just_below_half (m - ball_sum phi w v) (phi (- (v + w)) - phi G)) as (eta & Heta & Close); [lra |].
  apply (relu_refuted (gamma - w) eta _ _ _ _ _ _ Setting (never_rises_bounded _ Falls)); [lra |]. intros p e Hp He.
  pose proof (fun b => short_narrowest gamma w b Hw) as Narrow. cbv zeta in Narrow.
  assert (Bad : forall q, 0 <= value gamma q -> bad_pair gamma G (gamma - w) eta q).
  { intros q Hq. exists {| along := - (gamma - w); bias := - G |}. pose proof (Narrow (- G)).
    split; [unfold box; simpl | right]; lra. }
  destruct (Rle_dec 0 (value gamma p)); [exists p; split; [easy | split; [auto | lra]] |].
  destruct (short_ball gamma G w p Hw Hp) as (Low & Hb & High). exists {| along := - (gamma - w); bias := v |}.
  unfold pair_risk. destruct (Narrow v) as [A B]. split; [unfold box; simpl; lra | split; [apply Bad; lra |]].
  rewrite A, B, Low. specialize (Stays (- (bias p + w)) ltac:(split; lra)). rewrite ball_sum_mirror in Stays.
  pose proof (falls (- value gamma p) (- (bias p + w)) ltac:(lra)).
  pose proof (falls (- value gamma p) G ltac:(lra)) as Least.
  unfold ball_sum in *. assert (Sum : m <= phi (bias p) + phi (- value gamma p)) by lra.
  clear - Sum Least Close Heta He. nra.
Qed.

End Balls.

Theorem relu_ball_minimum d gamma G phi : (2 <= d)%nat -> 0 < gamma < 1 ->
  (forall w, 0 <= w <= gamma -> never_rises everywhere phi /\ exists n m, n < m /\
    attains (closed 0 (G - w)) (ball_sum phi w) n /\ stays (closed 0 (G + 1)) (ball_sum phi w) n /\
    stays (closed (- w) 0) (ball_sum phi w) m) ->
  calibrated d gamma (unit_ball d) (relu d G) (supremum d gamma phi).
Proof. intros Hd Hg Tables. apply minimum_at_every_width; [easy | easy | apply (Tables 0); lra | apply Tables]. Qed.
