(* Settings that the user writes, on the linear family: from Definition 2 to functions of s = w.x. *)
Require Import Reals Classical FunctionalExtensionality Lra List.
Require Import Calibration.Defs Calibration.Vectors Calibration.Criterion.
Import ListNotations.
Open Scope R_scope.

Lemma calibrated_is_an_instance d gamma (norms : R -> Prop) H l :
  calibrated d gamma (fun x => norms (norm d x)) H l =
  calibrated_for d (fun t _ => norms t) H l (adversarial d gamma).
Proof. reflexivity. Qed.

Lemma lub_is E m : is_lub E m -> lub E = m.
Proof.
  intros M. unfold lub. destruct ClassicalDedekindReals.sig_not_dec as [Yes | []].
  - cbv zeta. destruct completeness as [m' M']. now apply (is_lub_u E).
  - split; [exists m; apply M |]. apply NNPP; intros None.
    enough (m <= m - 1) by lra. apply M. intros v V. destruct None. now exists v.
Qed.

Lemma lub_of_one c : is_lub (fun v => v = c) c.
Proof. split; [intros v ->; lra | intros b B; now apply B]. Qed.

(* The extremes of e on [m - gamma, m + gamma]. *)
Definition near gamma m z := m - gamma <= z <= m + gamma.
Definition highest gamma (e : R -> R) m top :=
  (forall z, near gamma m z -> e z <= top) /\ exists z, near gamma m z /\ e z = top.
Definition lowest gamma (e : R -> R) m bottom := highest gamma (fun z => - e z) m (- bottom).

(* Each of the list fails to be P, which is absurd. *)
Fixpoint one_of {A} (P : A -> Prop) (l : list A) : Prop :=
  match l with [] => False | a :: rest => ~ P a -> one_of P rest end.

Lemma one_of_exists {A} (P : A -> Prop) l : one_of P l -> exists a, In a l /\ P a.
Proof.
  induction l as [| a l IH]; [easy |]. intros K. destruct (classic (P a)) as [Yes | No].
  - exists a; cbn; auto.
  - destruct (IH (K No)) as (b & ? & ?). exists b; cbn; auto.
Qed.

(* In the form that by_cases refutes. *)
Definition misses gamma (e : R -> R) m best (beats : R -> R -> Prop) places z :=
  near gamma m z /\ beats (e z) best \/ fold_right (fun p rest => ~ (near gamma m p /\ e p = best) /\ rest) True places.

Lemma never_misses places gamma e m best beats : (forall z, ~ misses gamma e m best beats places z) ->
  (forall z, near gamma m z -> ~ beats (e z) best) /\ exists z, near gamma m z /\ e z = best.
Proof.
  intros K. split; [intros z ? ?; apply (K z); now left |].
  apply NNPP; intros None. apply (K 0); right. clear K. induction places; cbn; eauto.
Qed.

Definition picked (pick : R -> R -> R) (e : R -> R) places :=
  match places with [] => 0 | p :: rest => fold_left (fun best q => pick best (e q)) rest (e p) end.

Lemma highest_among places gamma e m :
  (forall z, ~ misses gamma e m (picked Rmax e places) Rgt places z) -> highest gamma e m (picked Rmax e places).
Proof. intros [A B]%never_misses. split; [intros z Z%A; lra | easy]. Qed.

Lemma lowest_among places gamma e m :
  (forall z, ~ misses gamma e m (picked Rmin e places) Rlt places z) -> lowest gamma e m (picked Rmin e places).
Proof. intros [A (z & ? & ?)]%never_misses. split; [intros u U%A; lra | exists z; split; [easy | lra]]. Qed.

Section Reading.
Variables (d : nat) (gamma : R).

(* On linear hypotheses the loss is L, a function of the label and the margin. *)
Definition reads (l : loss) (L : R -> R -> R) :=
  forall f x y, linear d f -> y = 1 \/ y = -1 -> is_lub (l f x y) (L y (y * f x)).

Lemma on_the_ball e f x y top : linear d f -> y = 1 \/ y = -1 -> highest gamma e (y * f x) top ->
  is_lub (supremum d gamma e f x y) top.
Proof.
  intros (w & W & F) Y (Above & u & U & <-). unfold near in *. split.
  - intros v (z & Z & ->). apply Above. rewrite !F.
    pose proof (dot_on_ball d gamma 1 w x z (Req_le _ _ W) Z). destruct Y; subst y; lra.
  - intros b B. apply B. destruct (point_with_value d gamma w x (y * u - f x) W) as (z & Z & E).
    { destruct Y; subst y; lra. }
    exists z; split; [easy |]. f_equal. rewrite F, E, <- F. destruct Y; subst y; lra.
Qed.

Lemma reads_margin phi : reads (margin phi) (fun _ => phi).
Proof. intros f x y _ _. apply lub_of_one. Qed.

Lemma reads_supremum phi top : (forall m, highest gamma phi m (top m)) -> reads (supremum d gamma phi) (fun _ => top).
Proof. intros Top f x y F Y. now apply on_the_ball. Qed.

Lemma reads_adversarial : 0 <= gamma -> reads (adversarial d gamma) (fun _ m => zero_one (m - gamma)).
Proof.
  intros G. apply reads_supremum. intros m. unfold highest, near. split; [| exists (m - gamma); lra].
  intros z Z. unfold zero_one. do 2 destruct Rle_dec; lra.
Qed.

Lemma reads_written phi L :
  (forall inf sup y m, (forall e v, lowest gamma e m v -> inf e = v) -> (forall e v, highest gamma e m v -> sup e = v) ->
    phi inf sup y m = L y m) ->
  reads (written d gamma phi) L.
Proof.
  intros K f x y F Y. unfold written. cbv zeta. rewrite K; [apply lub_of_one | |]; intros e v V.
  - rewrite (lub_is _ (- v)); [ring | now apply on_the_ball].
  - now apply lub_is, on_the_ball.
Qed.

End Reading.

Definition risk (L : R -> R -> R) eta s := eta * L 1 s + (1 - eta) * L (-1) (- s).
Definition risk_of {d l L} (_ : reads d l L) := risk L.

Lemma risk_read d l L f x eta : reads d l L -> linear d f -> 0 <= eta <= 1 -> has_risk l f x eta (risk L eta (f x)).
Proof.
  intros Reads F Eta r. unfold risk.
  pose proof (Reads f x 1 F (or_introl eq_refl)) as A. pose proof (Reads f x (-1) F (or_intror eq_refl)) as B.
  rewrite Rmult_1_l in A. replace (-1 * f x) with (- f x) in B by ring. split.
  - assert (Near : forall E m e, is_lub E m -> e > 0 -> exists v, E v /\ m - e <= v).
    { intros E m e M He. apply NNPP; intros None. enough (m <= m - e) by lra. apply M. intros v V.
      apply Rnot_lt_le; intros ?. apply None. exists v; split; [easy | lra]. }
    intros K. apply le_epsilon. intros e He.
    destruct (Near _ _ e A He) as (a & Ha & ?), (Near _ _ e B He) as (b & Hb & ?). specialize (K a b Ha Hb). nra.
  - intros K a b Ha%A Hb%B. nra.
Qed.

Definition reached t s := - t <= s <= t.

Section Line.
Context {d : nat} {l target : loss} {L K : R -> R -> R}.
Hypotheses (Dimension : (2 <= d)%nat) (Loss : reads d l L) (Target : reads d target K).
Variable allowed : R -> R -> Prop.

Definition asked t eta := 0 <= t /\ 0 <= eta <= 1 /\ allowed t eta.

Lemma value_reached f x : linear d f -> reached (norm d x) (f x).
Proof. intros (w & W & ->). now apply unit_weight. Qed.

Lemma reached_value x s : reached (norm d x) s -> exists f, linear d f /\ f x = s.
Proof. intros (w & W & E)%(weight_with_value d x s Dimension). exists (dot d w). split; [now exists w | easy]. Qed.

Lemma within_read l' L' x eta delta f : reads d l' L' -> 0 <= eta <= 1 -> linear d f ->
  within (linear d) l' x eta delta f <->
  exists m, risk L' eta (f x) < m + delta /\ forall u, reached (norm d x) u -> m <= risk L' eta u.
Proof.
  intros Reads Eta F. pose proof (fun g G => risk_read d l' L' g x eta Reads G Eta) as Risk. split.
  - intros (r & m & Fr & Near & Below). apply (proj1 (Risk f F r)) in Fr. exists m; split; [lra |].
    intros u (g & G & <-)%reached_value. apply (Below g _ G), (Risk g G). lra.
  - intros (m & Near & Below). exists (risk L' eta (f x)), m. split; [apply (Risk f F); lra | split; [easy |]].
    intros g r G Gr%(proj1 (Risk g G r)). specialize (Below _ (value_reached g x G)). lra.
Qed.

(* A challenger is below a level that s is not below. *)
Definition parts t eta s (pair : R * R) :=
  let (u, level) := pair in reached t u /\ risk L eta u < level /\ level <= risk L eta s.

(* Finitely many such pairs, which do not depend on s, leave a gap. *)
Theorem calibrated_by_levels :
  (forall t eta, asked t eta -> exists pairs, forall s v,
    reached t s /\ reached t v /\ risk K eta v < risk K eta s -> one_of (parts t eta s) pairs) ->
  calibrated_for d allowed (linear d) l target.
Proof.
  intros Levels eps eta x Eps Eta Allowed.
  destruct (Levels (norm d x) eta) as (pairs & Parts); [repeat split; (apply sqrt_pos || easy) |].
  assert (exists delta, delta > 0 /\ forall u level, In (u, level) pairs -> risk L eta u < level ->
    risk L eta u + delta <= level) as (delta & Delta & Gap).
  { clear. induction pairs as [| [u level] pairs (delta & Delta & Gap)]; [exists 1; split; [lra | easy] |].
    set (g := level - risk L eta u). exists (if Rlt_dec 0 g then Rmin g delta else delta). unfold Rmin, g.
    destruct Rlt_dec; try destruct Rle_dec; (split; [lra |]); intros a b [[= <- <-] | I] Less; try specialize (Gap _ _ I Less); lra. }
  exists delta; split; [easy |]. intros f F (m & Near & Below)%(within_read l L); try easy.
  apply (within_read target K); try easy. exists (risk K eta (f x)); split; [lra |].
  intros v V. apply Rnot_lt_le; intros Better.
  destruct (one_of_exists _ _ (Parts _ v (conj (value_reached f x F) (conj V Better))))
    as ([u level] & I & U%Below & Less & ?). specialize (Gap _ _ I Less). lra.
Qed.

Hypothesis Calibrated : calibrated_for d allowed (linear d) l target.

Definition is_bad t eta s v := asked t eta /\ reached t s /\ reached t v /\ risk K eta v < risk K eta s.

Lemma gap_below t eta s v : is_bad t eta s v -> exists delta, delta > 0 /\
  forall z, reached t z -> risk K eta s <= risk K eta z -> exists u, reached t u /\ risk L eta u + delta < risk L eta z.
Proof.
  intros ((T & Eta & Allowed) & _ & V & Better). destruct (input_of_norm d t Dimension T) as [x <-].
  destruct (Calibrated (risk K eta s - risk K eta v) eta x) as (delta & Delta & C); [lra | easy | easy |].
  exists (delta / 2); split; [lra |]. intros z (f & F & <-)%reached_value Bad. apply NNPP; intros None.
  specialize (C f F). rewrite (within_read l L), (within_read target K) in C by easy.
  destruct C as (m & Near & Below); [| specialize (Below v V); lra].
  exists (risk L eta (f x) - delta / 2); split; [lra |].
  intros u U. apply Rnot_lt_le; intros ?. apply None. exists u; split; [easy | lra].
Qed.

(* What is bad is no minimiser. *)
Theorem bad_is_beaten t eta s v : exists u, ~ is_bad t eta s v \/ reached t u /\ risk L eta u < risk L eta s.
Proof.
  destruct (classic (is_bad t eta s v)) as [Bad | ?]; [| exists 0; now left].
  destruct (gap_below _ _ _ _ Bad) as (delta & Delta & Gap), (Gap s) as (u & U & ?); [apply Bad | lra |].
  exists u; right; split; [easy | lra].
Qed.

(* Nor is it as good as all that have less target risk, if the risk has a floor. *)
Theorem cell_is_beaten t eta s v floor : exists u, ~ is_bad t eta s v \/
  reached t u /\ (risk L eta u < floor \/ risk K eta u < risk K eta s /\ risk L eta u < risk L eta s).
Proof.
  destruct (classic (is_bad t eta s v)) as [Bad | ?]; [| exists 0; now left].
  destruct (gap_below _ _ _ _ Bad) as (delta & Delta & Gap). apply NNPP; intros None.
  apply (no_gap (reached t) (fun z => risk K eta s <= risk K eta z) (risk L eta) s floor); [apply Bad | ..].
  - intros u U. apply Rnot_lt_le; intros ?. apply None; exists u; auto.
  - intros u e U E. destruct (Rle_dec (risk K eta s) (risk K eta u)); [exists u; split; [easy | lra] |].
    exists s; split; [apply Bad | split; [lra |]]. apply Rnot_lt_le; intros ?.
    apply None; exists u; right; split; [easy | lra].
  - exists delta; split; [easy |]. intros z Z B. destruct (Gap z Z B) as (u & ? & ?). exists u; split; [easy | lra].
Qed.

(* Nor is the least risk the limit of P at a, if all from a to s are bad and have no more risk than P. *)
Theorem limit_is_beaten t eta s v a (P : R -> R) : continuity P -> exists u z,
  ~ (is_bad t eta s v /\ reached t a /\ a <> s) \/ reached t u /\ risk L eta u < P a \/
  (a < z <= s \/ s <= z < a) /\ (risk K eta z < risk K eta s \/ P z < risk L eta z).
Proof.
  intros Continuous. destruct (classic (is_bad t eta s v /\ reached t a /\ a <> s)) as [(Bad & A & Apart) | ?];
    [| exists 0, 0; now left].
  destruct (gap_below _ _ _ _ Bad) as (delta & Delta & Gap), (Continuous a delta Delta) as (r & Hr & Close).
  assert (exists z, (a < z <= s \/ s <= z < a) /\ - r < z - a < r) as (z & Z & ?).
  { destruct (Rle_dec s (a - r)); [exists (a - r / 2) | destruct (Rle_dec (a + r) s); [exists (a + r / 2) | exists s]]; lra. }
  destruct (Rlt_dec (risk K eta z) (risk K eta s)); [exists 0, z; auto |].
  destruct (Rlt_dec (P z) (risk L eta z)); [exists 0, z; auto |].
  destruct Bad as (_ & S & _), (Gap z) as (u & U & ?); [unfold reached in *; lra | lra |].
  exists u, z; right; left; split; [easy |].
  assert (Rabs (P z - P a) < delta) as []%Rabs_def2; [| lra].
  apply Close. repeat split; [lra | apply Rabs_def1; lra].
Qed.

End Line.

(* A slack: a positive number so small that each function which is positive at 0 still is there. *)
Definition keeps (qs : list (R -> R)) e := fold_right (fun q rest => (q 0 <= 0 \/ q e > 0) /\ rest) True qs.

Lemma slack qs : Forall continuity qs -> exists e, e > 0 /\ keeps qs e.
Proof.
  intros All. enough (exists r, r > 0 /\ forall e, 0 < e <= r -> keeps qs e) as (r & ? & K)
    by (exists r; split; [| apply K]; lra).
  induction All as [| q qs Q _ (r & Hr & K)]; [exists 1; split; [lra | easy] |].
  destruct (Rle_dec (q 0) 0); [exists r; split; [| split; [left | apply K]]; easy |]. destruct (Q 0 (q 0)) as (r' & Hr' & Close); [lra |].
  exists (Rmin r (r' / 2)). split; [apply Rmin_pos; lra |]. intros e E.
  pose proof (Rmin_l r (r' / 2)). pose proof (Rmin_r r (r' / 2)). split; [right | apply K; lra].
  assert (Rabs (q e - q 0) < q 0) as []%Rabs_def2; [| lra]. apply Close. repeat split; [lra | apply Rabs_def1; lra].
Qed.

Lemma continuity_power f n : continuity f -> continuity (fun x => f x ^ n).
Proof. intros F. induction n; [now apply continuity_const | now apply (continuity_mult f)]. Qed.

Ltac polynomial :=
  lazymatch goal with
  | |- Forall _ _ => constructor; polynomial
  | |- continuity (fun _ => ?c) => apply continuity_const; intros ? ?; reflexivity
  | |- continuity (fun x => x) => exact (derivable_continuous _ derivable_id)
  | |- continuity (fun x => @?f x + @?g x) => apply (continuity_plus f g); polynomial
  | |- continuity (fun x => @?f x - @?g x) => apply (continuity_minus f g); polynomial
  | |- continuity (fun x => @?f x * @?g x) => apply (continuity_mult f g); polynomial
  | |- continuity (fun x => @?f x / ?c) => apply (continuity_mult f (fun _ => / c)); polynomial
  | |- continuity (fun x => - @?f x) => apply (continuity_opp f); polynomial
  | |- continuity (fun x => @?f x ^ ?n) => apply (continuity_power f n); polynomial
  end.
