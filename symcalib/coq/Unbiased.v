(* The ReLU family without a bias. Only positive hypotheses are robust, and only at norms above gamma. *)
Require Import Reals Lra Psatz.
From Calibration Require Import Defs Premises Criterion Ends Relu ReluBalls.
Open Scope R_scope.

Definition ball_mix (phi : R -> R) gamma eta u := eta * phi u + (1 - eta) * phi (- (u + 2 * gamma)).

Section Unbiased.
Variables (d : nat) (gamma G : R) (phi : R -> R).
Hypotheses (Hd : (2 <= d)%nat) (Hgamma : 0 < gamma < 1) (HG : G = 0).
Let Calibrated := calibrated d gamma (unit_ball d) (relu d G).
Let at_value s := {| along := s; bias := 0 |}.

Lemma unbiased_bad t eta p : eta <= 1 -> box t G p ->
  bad_pair gamma G t eta p <-> gamma < t /\ 0 < eta /\ along p <= gamma.
Proof.
  intros Heta Hp. split; [intros (q & Hq & O); pairs |]. intros Bad. exists (at_value t). unfold at_value. split; pairs.
Qed.

Lemma unbiased_gap k t eta : 0 <= eta <= 1 ->
  (gamma < t -> 0 < eta -> exists m v, gamma < v <= t /\ pair_risk phi k eta (at_value v) < m /\
     forall p, bias p = 0 -> along p <= gamma -> m <= pair_risk phi k eta p) ->
  relu_gap gamma G phi k t eta.
Proof.
  intros Heta Wins. assert (Cases : gamma < t /\ 0 < eta \/ ~ (gamma < t /\ 0 < eta)) by lra.
  destruct Cases as [[Ht E] | No].
  - destruct (Wins Ht E) as (m & v & Hv & Dips & Stays). exists (m - pair_risk phi k eta (at_value v)); split; [lra |].
    intros p Hp Bad%unbiased_bad; [| easy ..]. exists (at_value v). specialize (Stays p). unfold box in *. simpl. lra.
  - exists 1; split; [lra |]. intros p Hp Bad%unbiased_bad; [lra | easy ..].
Qed.

Lemma unbiased_refuted l k t eta m : relu_setting d gamma l phi k -> bounded_below phi ->
  gamma < t <= 1 /\ 0 < eta <= 1 /\ 0 <= k <= gamma ->
  (forall e, e > 0 -> exists v, - t <= v <= gamma /\ pair_risk phi k eta (at_value v) < m + e) ->
  (forall s, gamma < s <= t -> m <= pair_risk phi k eta (at_value s)) -> ~ Calibrated l.
Proof.
  intros Setting Bounded Ranges Reaches Stays. apply (relu_refuted t eta _ _ _ _ _ _ Setting Bounded); [lra |].
  intros [s b] e Hp He. destruct (Rle_dec s gamma).
  - exists {| along := s; bias := b |}. split; [easy | split; [apply unbiased_bad; simpl; (easy || lra) | lra]].
  - destruct (Reaches e He) as (v & Hv & Near). assert (Box : box t G (at_value v)) by (unfold box; simpl; lra).
    exists (at_value v). split; [easy | split; [apply unbiased_bad; simpl; (easy || lra) |]].
    unfold box in Hp; simpl in Hp. replace b with 0 by lra. specialize (Stays s ltac:(lra)). unfold at_value in *. lra.
Qed.

Lemma margin_at eta s : 0 <= s -> pair_risk phi 0 eta (at_value s) = mix phi eta s.
Proof. intros Hs. rewrite pair_risk_margin. f_equal. unfold at_value. pairs. Qed.

Theorem unbiased_falls : (forall eta, 0 < eta <= 1 -> exists m,
    stays (closed 0 gamma) (mix phi eta) m /\ falls_near gamma (mix phi eta) m) -> Calibrated (margin phi).
Proof.
  intros Tables. apply (relu_calibrated _ _ _ _ _ _ (relu_margin d gamma phi Hd Hgamma)). intros t eta _ Heta.
  apply unbiased_gap; [easy |]. intros Ht E. destruct (Tables eta) as (m & Stays & Germ); [lra |].
  destruct (near_point _ t _ Germ Ht) as (v & Hv & Dips). exists m, v. rewrite margin_at by lra.
  split; [lra | split; [easy |]]. intros p Hb Hs. rewrite pair_risk_margin. apply Stays. pairs.
Qed.

Theorem unbiased_witness eta m : bounded_below phi -> 0 < eta <= 1 ->
  reaches (closed 0 gamma) (mix phi eta) m -> stays_near gamma (mix phi eta) m -> ~ Calibrated (margin phi).
Proof.
  intros Bounded Heta Reaches Germ. destruct (near_norm 1 gamma _ _ Rlt_0_1 (proj2 Hgamma) Germ) as (t & Ht & Stays).
  apply (unbiased_refuted _ 0 t eta m (relu_margin d gamma phi Hd Hgamma) Bounded); [lra | |].
  - intros e (v & [? ?] & Near)%Reaches. exists v. rewrite margin_at; lra.
  - intros s Hs. rewrite margin_at; [apply Stays |]; lra.
Qed.

Let Setting := relu_supremum d gamma phi Hd Hgamma.

Lemma ball_at eta s : gamma <= s -> pair_risk phi gamma eta (at_value s) = ball_mix phi gamma eta (s - gamma).
Proof. intros Hs. unfold pair_risk, ball_mix, at_value. f_equal; do 2 f_equal; pairs. Qed.

Theorem unbiased_ball_falls : (forall eta, 0 < eta <= 1 -> never_rises everywhere phi /\ exists m,
    attains (closed 0 0) phi m /\ falls_near 0 (ball_mix phi gamma eta) m) -> Calibrated (supremum d gamma phi).
Proof.
  intros Tables. destruct (Tables 1) as [Falls _]; [lra |].
  apply (relu_calibrated _ _ _ _ _ _ (Setting Falls)). intros t eta _ Heta.
  apply unbiased_gap; [easy |]. intros Ht E. destruct (Tables eta) as (_ & m & <-%attains_at & Germ); [lra |].
  destruct (near_point _ (t - gamma) _ Germ) as (v & Hv & Dips); [lra |]. exists (phi 0), (v + gamma).
  rewrite ball_at by lra. replace (v + gamma - gamma) with v by ring. split; [lra | split; [easy |]]. intros p Hb Hs.
  assert (Both : phi 0 <= phi (value (- gamma) p) /\ phi 0 <= phi (- value gamma p)) by
    (split; apply Falls; (easy || pairs)).
  unfold pair_risk. clear - Both Heta. nra.
Qed.

Theorem unbiased_ball_witness eta m : 0 < eta <= 1 -> never_rises everywhere phi ->
  attains (closed 0 0) phi m -> stays_near 0 (ball_mix phi gamma eta) m -> ~ Calibrated (supremum d gamma phi).
Proof.
  intros Heta Falls <-%attains_at Germ. destruct (near_norm 1 gamma _ _ Rlt_0_1 (proj2 Hgamma) Germ) as
    (t & Ht & Stays).
  apply (unbiased_refuted _ gamma t eta (phi 0) (Setting Falls) (never_rises_bounded _ Falls)); [lra | |].
  - intros e He. exists (- t). unfold pair_risk, value; simpl. rewrite !Rmax_left, Rplus_0_r, Ropp_0 by lra. lra.
  - intros s Hs. rewrite ball_at; [apply Stays |]; lra.
Qed.

(* At a small eta the zero function wins, if the label -1 loses more than that just above the norm gamma. *)
Lemma zero_at_small_eta l k n m : bounded_below phi -> 0 <= k <= gamma -> attains (closed 0 0) phi n -> n < m ->
  (forall x f p eta r, stands d gamma x f p -> risk_at_most l f x eta r -> pair_risk phi k eta p <= r) ->
  (forall x f eta, 0 <= eta <= 1 -> f x = 0 -> ends d gamma x f 0 0 -> risk_at_most l f x eta (phi 0)) ->
  near (gamma - k) (fun u => m <= phi (- (u + 2 * k))) -> ~ Calibrated l.
Proof.
  intros Bounded Hk <-%attains_at Less Below Zero Germ. destruct (Bounded (1 + gamma)) as [least Least].
  destruct (near_norm 1 gamma _ _ Rlt_0_1 (proj2 Hgamma) Germ) as (t & Ht & Stays).
  assert (Floor : least <= phi 0) by (apply Least; split; lra).
  assert (E : (m - phi 0) / (m - least) * (m - least) = m - phi 0) by (field; lra).
  set (eta := (m - phi 0) / (m - least)) in *.
  assert (Heta : 0 < eta <= 1) by (clear - E Floor Less; assert (0 < eta) by nra; nra).
  apply (relu_bad_level t eta (phi 0) least); [easy | lra | |].
  - intros e He. assert (Box : box t G (at_value (- t))) by (unfold box; simpl; lra). exists (at_value (- t)).
    split; [easy | split; [apply unbiased_bad; simpl; (easy || lra) |]]. intros x f (V & Ends & _) a b A B.
    assert (Z : forall c, c <= gamma -> value c (at_value (- t)) = 0) by (clear - Ht; intros; unfold at_value; pairs).
    rewrite !Z in * by lra. pose proof (Zero x f eta ltac:(lra) V Ends a b A B). lra.
  - intros x f p r Hp Stands Risk. apply (Below x f p eta r Stands) in Risk. unfold pair_risk in Risk.
    pose proof (value_range gamma k t G p Hp ltac:(lra)). pose proof (value_range gamma (- k) t G p Hp ltac:(lra)).
    assert (Both : least <= phi (value (- k) p) /\ least <= phi (- value k p)) by (split; apply Least; split; lra).
    split; [clear - Both Risk Heta; nra |].
    destruct (Rle_dec (along p) gamma); [left; apply unbiased_bad; (easy || lra) | right].
    specialize (Stays (along p - k) ltac:(unfold box in Hp; lra)).
    replace (along p - k + 2 * k) with (value k p) in Stays by (clear - Hp HG Hk n; pairs).
    clear - Both Risk Heta Stays E. nra.
Qed.

Theorem unbiased_rises n m : bounded_below phi -> attains (closed 0 0) phi n -> n < m ->
  stays_near gamma (fun u => phi (- u)) m -> ~ Calibrated (margin phi).
Proof.
  intros Bounded Zero Less Germ. apply (zero_at_small_eta _ 0 n m); try (easy || lra).
  - intros x f p eta r [V _] Risk. rewrite pair_risk_margin, <- V. now apply margin_risk.
  - intros x f eta _ V _. apply margin_risk. unfold mix. rewrite V, Ropp_0. lra.
  - rewrite Rminus_0_r. apply (near_weaken _ _ _ Germ). intros u. now rewrite Rmult_0_r, Rplus_0_r.
Qed.

Theorem unbiased_rises_on_balls n m : bounded_below phi -> attains (closed 0 0) phi n -> n < m ->
  stays_near 0 (fun u => phi (- (u + 2 * gamma))) m -> ~ Calibrated (supremum d gamma phi).
Proof.
  intros Bounded Zero Less Germ. apply (zero_at_small_eta _ gamma n m); try (easy || lra).
  - intros x f p eta r (_ & Ends & _). now apply supremum_at_least.
  - intros x f eta _ _ [Between _]. apply supremum_at_most. intros a b A%Between B%Between.
    replace (f a) with 0 by lra. replace (- f b) with 0 by lra. lra.
  - now replace (gamma - gamma) with 0 by ring.
Qed.

End Unbiased.
