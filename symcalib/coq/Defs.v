(* All that a certificate's theorem mentions. Numbers refer to Awasthi, Mao, Mohri and Zhong (2021). *)
Require Import Reals Classical_Prop.
Open Scope R_scope.

(* A point of R^d is a sequence, of which only the first d entries are read. *)
Definition vec := nat -> R.
Fixpoint sum (n : nat) (a : nat -> R) : R := match n with O => 0 | S i => sum i a + a i end.
Definition dot d (u v : vec) := sum d (fun i => u i * v i).
Definition norm d (u : vec) := sqrt (dot d u u).
Definition ball d gamma (x z : vec) := norm d (fun i => z i - x i) <= gamma.

(* The inputs: the paper's, or those of one norm. *)
Definition unit_ball d (x : vec) := norm d x <= 1.
Definition sphere d t (x : vec) := norm d x = t.

(* The families of Section 3. A network has n neurons. *)
Definition family := (vec -> R) -> Prop.
Definition linear d : family := fun f =>
  exists w, norm d w = 1 /\ forall x, f x = dot d w x.
Definition relu d G : family := fun f =>
  exists w b, norm d w = 1 /\ - G <= b <= G /\ forall x, f x = Rmax 0 (dot d w x) + b.
Definition network d n Lambda W : family := fun f =>
  exists u w, sum n (fun j => Rabs (u j)) <= Lambda /\ (forall j, norm d (w j) <= W) /\
    forall x, f x = sum n (fun j => u j * Rmax 0 (dot d (w j) x)).
Definition all_functions d : family := fun f =>
  forall x z, (forall i, (i < d)%nat -> x i = z i) -> f x = f z.

(* The loss of f at (x, y) is the supremum, perhaps infinite, of the v with [l f x y v].
   Equations (8) and (2). *)
Definition loss := (vec -> R) -> vec -> R -> R -> Prop.
Definition margin (phi : R -> R) : loss := fun f x y v => v = phi (y * f x).
Definition supremum d gamma (phi : R -> R) : loss := fun f x y v =>
  exists z, ball d gamma x z /\ v = phi (y * f z).
Definition zero_one (t : R) : R := if Rle_dec t 0 then 1 else 0.
Definition adversarial d gamma : loss := supremum d gamma zero_one.

(* Equation (4): the inner risk of f is at most r. *)
Definition risk_at_most (l : loss) f x eta r :=
  forall a b, l f x 1 a -> l f x (-1) b -> eta * a + (1 - eta) * b <= r.

(* The inner risk of f is less than the minimal one plus delta: risk <= r < m + delta, and m <= every risk. *)
Definition within (H : family) l x eta delta f := exists r m,
  risk_at_most l f x eta r /\ r < m + delta /\ forall g s, H g -> risk_at_most l g x eta s -> m <= s.

(* Definition 2, against the adversarial 0/1 loss, on the inputs X. *)
Definition calibrated d gamma (X : vec -> Prop) (H : family) (l : loss) :=
  forall eps eta x, eps > 0 -> 0 <= eta <= 1 -> X x ->
  exists delta, delta > 0 /\
    forall f, H f -> within H l x eta delta f -> within H (adversarial d gamma) x eta eps f.

(* Settings that the user writes. Definition 2 against any target, at the allowed norms and eta. *)
Definition calibrated_for d (allowed : R -> R -> Prop) (H : family) (l target : loss) :=
  forall eps eta x, eps > 0 -> 0 <= eta <= 1 -> allowed (norm d x) eta ->
  exists delta, delta > 0 /\
    forall f, H f -> within H l x eta delta f -> within H target x eta eps f.

(* The least upper bound of a set, and 0 if it has none. A certificate computes each one that it uses. *)
Definition lub (E : R -> Prop) : R :=
  match ClassicalDedekindReals.sig_not_dec (bound E /\ exists v, E v) with
  | left Yes => let K := NNPP _ Yes in proj1_sig (completeness E (proj1 K) (proj2 K))
  | right _ => 0
  end.

(* A written loss is a term in inf, sup, the label and the margin. *)
Definition by_label y (a b : R) := if Rlt_dec 0 y then a else b.
Definition extreme := (R -> R) -> R.
Definition written d gamma (phi : extreme -> extreme -> R -> R -> R) : loss := fun f x y v =>
  let sup e := lub (supremum d gamma e f x y) in
  let inf e := - sup (fun t => - e t) in
  v = phi inf sup y (y * f x).
