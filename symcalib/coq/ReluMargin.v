(* Margin-based surrogates on the ReLU family with a bias. *)
Require Import Reals Lra Psatz.
Require Import Calibration.Defs Calibration.Premises Calibration.Criterion Calibration.Line Calibration.Relu.
Open Scope R_scope.

Section Margin.
Variables (d : nat) (gamma G : R) (phi : R -> R).
Hypotheses (Hd : (2 <= d)%nat) (Hgamma : 0 < gamma < 1).
Let S := even_part phi.
Let Calibrated := calibrated d gamma (unit_ball d) (relu d G) (margin phi).
Let Setting := relu_margin d gamma phi Hd Hgamma.

Lemma value_constant b : value 0 {| along := 0; bias := b |} = b.
Proof. clear. pairs. Qed.

Theorem relu_minimum n m : n < m -> never_rises (closed (- (G + 1)) gamma) phi -> attains (closed 0 G) S n ->
  stays (closed 0 (G + 1)) S n -> stays (closed 0 gamma) S m -> Calibrated.
Proof.
  intros Less Falls (v & [Hv HvG] & <-) Least Stays.
  assert (gamma < v) by (apply Rnot_le_lt; intros Low; specialize (Stays v (conj Hv Low)); lra).
  assert (Half : forall eta, 1 / 2 <= eta <= 1 -> exists e, e > 0 /\ forall s,
    - (G + 1) <= s <= gamma -> eta > 1 / 2 \/ - gamma <= s -> mix phi eta v + e <= mix phi eta s).
  { intros eta Heta.
    destruct (Req_dec eta (1 / 2)) as [-> | Above].
    { exists ((m - S v) / 2); split; [lra |]. intros s Hs Bad.
      pose proof (stays_mirrored _ _ _ Stays s ltac:(split; lra)). rewrite !mix_half. unfold S. lra. }
    exists ((2 * eta - 1) * (m - S v)); split; [nra |]. intros s Hs _.
    pose proof (even_part_wins phi _ gamma m v eta s Falls ltac:(lra) Stays Heta Hs) as Wins.
    pose proof (stays_mirrored _ _ _ Least s ltac:(split; lra)) as Floor. unfold S in *. clear - Wins Floor Heta. nra. }
  apply (relu_calibrated _ _ _ _ _ _ Setting). intros t eta Ht Heta. destruct (Rle_lt_dec (1 / 2) eta).
  - destruct (Half eta) as (e & He & K); [lra |]. exists e; split; [easy |]. intros p Hp (q & _ & O).
    exists {| along := 0; bias := v |}. rewrite !pair_risk_margin, value_constant.
    assert (Bad : value (- gamma) p <= 0 /\ (eta > 1 / 2 \/ 0 <= value gamma p)) by (unfold outranked in O; lra).
    clear O Less. split; [| apply K]; pairs.
  - destruct (Half (1 - eta)) as (e & He & K); [lra |]. exists e; split; [easy |]. intros p Hp (q & _ & O).
    exists {| along := 0; bias := - v |}.
    rewrite !pair_risk_margin, value_constant, <- !(mix_mirror phi eta), Ropp_involutive.
    assert (Bad : 0 <= value gamma p) by (unfold outranked in O; lra).
    clear O Less. split; [| apply K]; pairs.
Qed.

Hypotheses (Bounded : bounded_below phi) (HG : 0 < G).

(* At x = 0 the constants in [-gamma, 0] straddle. *)
Lemma matched_at_origin :
  (forall b e, gamma < b <= G -> e > 0 -> dips (closed 0 gamma) S (S b + e)) -> ~ Calibrated.
Proof.
  intros Matched. apply (relu_refuted 0 (1 / 2) _ _ _ _ _ _ Setting Bounded); [lra |]. intros [s b] e [Hs Hb] He.
  cbn [along bias] in *. replace s with 0 by lra.
  assert (exists v, 0 <= v <= gamma /\ v <= G /\ S v <= S b + e) as (v & Hv & HvG & Near).
  { assert (exists a, 0 <= a <= G /\ S b = S a) as (a & Ha & ->).
    { destruct (Rle_dec 0 b); [exists b | exists (- b); unfold S; rewrite even_part_mirror]; lra. }
    destruct (Rle_dec a gamma); [exists a; lra |].
    destruct (Matched a e) as (v & [? ?] & ?); [lra | lra | exists v; lra]. }
  exists {| along := 0; bias := - v |}. split; [pairs | split].
  - exists {| along := 0; bias := G |}. split; pairs.
  - rewrite !pair_risk_margin, !value_constant, !mix_half, even_part_mirror. fold S. lra.
Qed.

Theorem relu_small_bias : G <= gamma -> ~ Calibrated.
Proof. intros Small. apply matched_at_origin. intros; lra. Qed.

Theorem relu_straddler m : reaches (closed 0 gamma) S m -> stays (left_open gamma G) S m -> ~ Calibrated.
Proof.
  intros Reaches Stays. apply matched_at_origin. intros b e Hb%Stays (v & Hv & Near)%Reaches.
  exists v; split; [easy | lra].
Qed.

Theorem relu_overshoot m : stays (closed 0 G) S m -> dips (left_open G (G + 1)) S m -> ~ Calibrated.
Proof.
  intros Stays%stays_mirrored (v & Hv & Dips). destruct (Bounded G) as [least Least].
  destruct (just_below_half (m - S v) (phi (- v) - least)) as (eta & Heta & Close); [lra |].
  apply (relu_refuted 1 eta _ _ _ _ _ _ Setting Bounded); [lra |]. intros p e Hp He.
  assert (Bad : forall q, 0 <= value gamma q -> bad_pair gamma G 1 eta q).
  { intros q Hq. exists {| along := -1; bias := - G |}. split; [| right; split; [| lra]]; clear Hq Hp; pairs. }
  destruct (Rle_dec 0 (value gamma p)); [exists p; repeat split; (apply Hp || auto; lra) |].
  assert (Low : - G <= value 0 p <= G) by pairs. clear Hp n.
  exists {| along := v - G; bias := G |}. split; [clear Low; pairs | split; [apply Bad; clear Low; pairs |]].
  rewrite !pair_risk_margin. replace (value 0 {| along := v - G; bias := G |}) with v by (clear Low; pairs).
  specialize (Stays _ Low). specialize (Least (- value 0 p) ltac:(split; lra)).
  unfold mix, S, even_part in *. clear - Stays Least Close Heta He. nra.
Qed.

End Margin.
