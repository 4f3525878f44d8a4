(* Tables of variation: from formulas and slopes on stretches to the premises of the lemmas. *)
Require Import Reals Lra Psatz.
Require Import Calibration.Premises Calibration.Derivatives.
Open Scope R_scope.

Inductive limit := Infinite | Closed (a : R) | Open (a : R).
Definition right_of low u := match low with Infinite => True | Closed a => a <= u | Open a => a < u end.
Definition left_of high u := match high with Infinite => True | Closed b => u <= b | Open b => u < b end.
Definition span low high u := right_of low u /\ left_of high u.
Definition shut e := match e with Open a => Closed a | _ => e end.
Definition unshut e := match e with Closed a => Open a | _ => e end.
Definition is_at e b := match e with Infinite => False | Closed a | Open a => a = b end.

(* Two stretches end at b, and one of them holds it. *)
Definition meet b e e' := is_at e b /\ is_at e' b /\ match e, e' with Open _, Open _ => False | _, _ => True end.

Definition agrees low high (F f : R -> R) := forall u, span low high u -> F u = f u.
Definition has_derivative low high f f' := forall u, span (shut low) (shut high) u -> slope_has (fun l => l = f' u) f u.
Definition climbs low high (f : R -> R) := never_rises (span (shut low) (shut high)) (fun u => - f u).
Definition descends low high := never_rises (span (shut low) (shut high)).

Ltac spans := unfold span, meet in *; cbn [right_of left_of shut unshut is_at] in *.

Lemma span_shut low high u : span low high u -> span (shut low) (shut high) u.
Proof. destruct low, high; spans; lra. Qed.

Lemma agrees_at a F f : F a = f a -> agrees (Closed a) (Closed a) F f.
Proof. intros E u Hu. spans. now replace u with a by lra. Qed.

Lemma change_by_slope f' low high f u v : has_derivative low high f f' ->
  span (shut low) (shut high) u -> span (shut low) (shut high) v -> u < v ->
  exists c, span (unshut low) (unshut high) c /\ f v - f u = f' c * (v - u).
Proof.
  intros D Hu Hv Less. destruct (mean_value f f' u v Less) as (c & Hc & E).
  - intros c Hc. apply D. clear D. destruct low, high; spans; lra.
  - exists c; split; [| easy]. clear D E. destruct low, high; spans; lra.
Qed.

Lemma climbs_by f' low high f : has_derivative low high f f' ->
  (forall u, span (unshut low) (unshut high) u -> f' u >= 0) -> climbs low high f.
Proof.
  intros D Sign u v Hu Hv [Less | ->]; [| lra].
  destruct (change_by_slope f' low high f u v D Hu Hv Less) as (c & Hc%Sign & E). nra.
Qed.

Lemma descends_by f' low high f : has_derivative low high f f' ->
  (forall u, span (unshut low) (unshut high) u -> f' u <= 0) -> descends low high f.
Proof.
  intros D Sign u v Hu Hv [Less | ->]; [| lra].
  destruct (change_by_slope f' low high f u v D Hu Hv Less) as (c & Hc%Sign & E). nra.
Qed.

(** * A curve stays above a level *)

Lemma stays_throughout f low high F m : agrees low high F f ->
  (forall u, span (shut low) (shut high) u -> f u >= m) -> stays (span low high) F m.
Proof. intros E Above u Hu. rewrite (E u Hu). now apply Rge_le, Above, span_shut. Qed.

Lemma stays_climbing f a low high F m : is_at low a -> agrees low high F f -> climbs low high f -> f a >= m ->
  stays (span low high) F m.
Proof.
  intros At E Up Start. apply (stays_throughout f); [easy |]. intros u Hu.
  enough (- f u <= - f a) by lra. apply Up; clear E Up; destruct low, high; spans; lra.
Qed.

Lemma stays_descending f b low high F m : is_at high b -> agrees low high F f -> descends low high f -> f b >= m ->
  stays (span low high) F m.
Proof.
  intros At E Down Start. apply (stays_throughout f); [easy |]. intros u Hu.
  enough (f b <= f u) by lra. apply Down; clear E Down; destruct low, high; spans; lra.
Qed.

(* The lowest point of the stretch belongs to a neighbour. *)
Lemma stays_after f low a high F m : stays (span low (Closed a)) F m -> right_of low a ->
  agrees (Closed a) high F f -> climbs (Closed a) high f -> stays (span (Closed a) high) F m.
Proof.
  intros Before Order E Up u Hu. apply (stays_climbing f a (Closed a) high); try easy.
  rewrite <- E; [apply Rle_ge, Before | destruct high]; spans; (split; [easy || lra | lra]).
Qed.

Lemma stays_before f low b high F m : stays (span (Closed b) high) F m -> left_of high b ->
  agrees low (Closed b) F f -> descends low (Closed b) f -> stays (span low (Closed b)) F m.
Proof.
  intros After Order E Down u Hu. apply (stays_descending f b low (Closed b)); try easy.
  rewrite <- E; [apply Rle_ge, After | destruct low]; spans; (split; [lra | easy || lra]).
Qed.

Lemma either_side b e e' low high u : meet b e e' -> span low high u -> span low e u \/ span e' high u.
Proof.
  intros Meet [Low High]. enough (left_of e u \/ right_of e' u) by (unfold span; tauto).
  clear Low High. destruct e, e'; spans; lra.
Qed.

Lemma stays_joined b low e e' high F m : stays (span low e) F m -> meet b e e' -> stays (span e' high) F m ->
  stays (span low high) F m.
Proof. intros Left Meet Right u [Hu | Hu]%(either_side b e e'); auto. Qed.

(* T is the loss less a line, whose values at the two margins a and b cancel. *)
Lemma by_support a b T c y m : stays (span Infinite Infinite) T c -> y - m = T a + T b - 2 * c -> m <= y.
Proof. intros Support E. pose proof (Support a (conj I I)). pose proof (Support b (conj I I)). lra. Qed.

Lemma dips_at v y (J : R -> Prop) F m : J v -> F v = y -> y < m -> dips J F m.
Proof. intros Hv <- Less. now exists v. Qed.

(** * A curve never rises *)

(* F never rises, and is at most the value of f at the left end. *)
Definition descends_from f low high F :=
  never_rises (span low high) F /\ forall a u, is_at low a -> span low high u -> F u <= f a.

Lemma last_stretch f low high F : agrees low high F f -> descends low high f -> descends_from f low high F.
Proof.
  intros E Down. split.
  - intros u v Hu Hv Le. rewrite (E u Hu), (E v Hv). apply Down; auto using span_shut.
  - intros a u At Hu. rewrite (E u Hu). apply Down; clear E Down; destruct low, high; spans; lra.
Qed.

Lemma next_stretch b e e' g f low high F : meet b e e' -> right_of (shut low) b ->
  agrees low e F f -> descends low e f -> f b >= g b -> descends_from g e' high F -> descends_from f low high F.
Proof.
  intros Meet Order E Down Jump [Later Below]. destruct (last_stretch f low e F E Down) as [Earlier Top].
  assert (Bottom : forall u, span (shut low) (shut e) u -> f b <= f u).
  { intros u Hu. apply Down; [easy | clear - Meet Order | clear - Meet Hu]; destruct low, e; spans; lra. }
  specialize (fun u => Below b u (proj1 (proj2 Meet))). split.
  - intros u v Hu Hv Le. destruct (either_side b e e' _ _ v Meet Hv) as [V | V].
    + apply Earlier; [split; [apply Hu | clear - V Le; destruct e; spans; lra] | easy ..].
    + destruct (either_side b e e' _ _ u Meet Hu) as [U | U]; [| auto].
      rewrite (E u U). specialize (Bottom u (span_shut _ _ _ U)). specialize (Below v V). lra.
  - intros a u At [Hu | Hu%Below]%(either_side b e e'); auto.
    enough (f b <= f a) by lra. apply Bottom. clear - At Order Meet. destruct low, e; spans; lra.
Qed.

Lemma first_stretch f low high F : descends_from f low high F -> never_rises (span low high) F.
Proof. now intros [? _]. Qed.

(** * A curve is bounded below on bounded intervals *)

Definition bounded_on J (F : R -> R) := forall B, exists m, forall u, J u -> - B <= u <= B -> m <= F u.

Lemma bounded_stretch f low high F : agrees low high F f ->
  (forall u, span (shut low) (shut high) u -> smooth_at f u) -> bounded_on (span low high) F.
Proof.
  intros E Smooth B.
  assert (exists a, forall u, a <= u <-> - B <= u /\ right_of (shut low) u) as [a Low].
  { destruct low as [| a | a]; [exists (- B) | destruct (Rle_dec a (- B)); [exists (- B) | exists a] ..]; simpl;
      intros; lra. }
  assert (exists b, forall u, u <= b <-> u <= B /\ left_of (shut high) u) as [b High].
  { destruct high as [| b | b]; [exists B | destruct (Rle_dec B b); [exists B | exists b] ..]; simpl; intros; lra. }
  assert (Inside : forall u, span low high u -> - B <= u <= B -> a <= u <= b).
  { intros u [? ?]%span_shut ?. now rewrite Low, High. }
  destruct (Rle_dec a b) as [Le |]; [| exists 0; intros u Hu HB; specialize (Inside u Hu HB); lra].
  destruct (continuity_ab_min f a b Le) as (c & Least & _).
  - intros u [?%Low ?%High]. now apply (smooth_continuous (fun _ => True)), Smooth.
  - exists (f c). intros u Hu HB. rewrite (E u Hu). auto.
Qed.

Lemma bounded_joined b low e e' high F : bounded_on (span low e) F -> meet b e e' -> bounded_on (span e' high) F ->
  bounded_on (span low high) F.
Proof.
  intros Left Meet Right B. destruct (Left B) as [m L], (Right B) as [n R]. exists (Rmin m n).
  intros u [Hu | Hu]%(either_side b e e') HB; [| | easy];
    [apply Rle_trans with m | apply Rle_trans with n]; auto using Rmin_l, Rmin_r.
Qed.

Lemma bounded_everywhere F : bounded_on (span Infinite Infinite) F -> bounded_below F.
Proof. intros Bounded B. destruct (Bounded B) as [m Least]. exists m. intros u Hu. now apply Least. Qed.
