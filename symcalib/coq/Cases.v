(* A checker for refutations of piecewise rational formulas, by cases on the signs of polynomials. *)
Require Import Reals QArith Qreals Lra List Bool FMapPositive.
Require Import OrderedRing EnvRing RingMicromega RMicromega.
Import ListNotations.
Open Scope R_scope.

(* Sets of signs. *)
Record signs := Signs { minus : bool; nought : bool; plus : bool }.
Definition Neg := Signs true false false.
Definition Nul := Signs false true false.
Definition Pos := Signs false false true.
Definition NonPos := Signs true true false.
Definition NonNul := Signs true false true.
Definition NonNeg := Signs false true true.

Definition has a x := x < 0 /\ minus a = true \/ x = 0 /\ nought a = true \/ x > 0 /\ plus a = true.
Definition others a := Signs (negb (minus a)) (negb (nought a)) (negb (plus a)).
Definition common a b := Signs (minus a && minus b) (nought a && nought b) (plus a && plus b).
Definition is_empty a := negb (minus a || nought a || plus a).
Definition opposed a b := minus a && plus b || plus a && minus b.
Definition of_sum a b := Signs (minus a || minus b) (nought a && nought b || opposed a b) (plus a || plus b).
Definition of_product a b := Signs (opposed a b) (nought a || nought b) (minus a && minus b || plus a && plus b).
Definition of_square a := Signs false (nought a) (minus a || plus a).

Ltac by_bits := cbn; unfold opposed; repeat match goal with K : _ = true |- _ => rewrite K end;
  cbn; now rewrite ?orb_true_r.
Ltac by_sign z := destruct (Rtotal_order z 0) as [| [|]]; [left | right; left | right; right].

Lemma has_or_not a x : has a x \/ has (others a) x.
Proof. unfold has; cbn. destruct (Rtotal_order x 0) as [| [|]];
  [destruct (minus a) | destruct (nought a) | destruct (plus a)]; auto 6. Qed.
Lemma has_common a b x : has a x -> has b x -> has (common a b) x.
Proof. intros [[] | [[] | []]] [[] | [[] | []]]; try (exfalso; lra); [left | right; left | right; right];
  (split; [easy | by_bits]). Qed.
Lemma has_none a x : is_empty a = true -> ~ has a x.
Proof. destruct a as [[] [] []]; try easy. now intros _ [[] | [[] | []]]. Qed.
Lemma has_sum a b x y : has a x -> has b y -> has (of_sum a b) (x + y).
Proof. intros [[] | [[] | []]] [[] | [[] | []]]; by_sign (x + y); (split; [easy | first [by_bits | lra]]). Qed.
Lemma has_product a b x y : has a x -> has b y -> has (of_product a b) (x * y).
Proof. intros [[] | [[] | []]] [[] | [[] | []]]; by_sign (x * y); (split; [easy | first [by_bits | nra]]). Qed.
Lemma has_square a x : has a x -> has (of_square a) (x * x).
Proof. intros [[] | [[] | []]]; by_sign (x * x); (split; [easy | first [by_bits | nra]]). Qed.

(* Terms and formulas. *)
Inductive relation := Less | AtMost | More | AtLeast | Equal.
Inductive term :=
| Num (z : Z) | Var (i : positive) | Add (a b : term) | Sub (a b : term) | Mul (a b : term) | Opp (a : term)
| Inv (a : term) | Power (a : term) (n : nat) | Least (a b : term) | Greatest (a b : term) | Size (a : term)
| Root (a : term) | Test (r : relation) (a b yes no : term).
Inductive formula :=
| Top | Bottom | Atom (r : relation) (a b : term) | Not (f : formula) | And (f g : formula) | Or (f g : formula).

Definition related r : R -> R -> Prop :=
  match r with Less => Rlt | AtMost => Rle | More => Rgt | AtLeast => Rge | Equal => eq end.
Definition tested r a b (yes no : R) :=
  match r with
  | Less => if Rlt_dec a b then yes else no
  | AtMost => if Rle_dec a b then yes else no
  | More => if Rgt_dec a b then yes else no
  | AtLeast => if Rge_dec a b then yes else no
  | Equal => if Req_EM_T a b then yes else no
  end.
Definition signs_for r :=
  match r with Less => Neg | AtMost => NonPos | More => Pos | AtLeast => NonNeg | Equal => Nul end.

(* Polynomials in normal form, from the library behind lra. *)
Definition poly := Pol Q.
Definition padd : poly -> poly -> poly := padd 0%Q Qplus Qeq_bool.
Definition psub : poly -> poly -> poly := psub 0%Q Qplus Qminus Qopp Qeq_bool.
Definition pmul : poly -> poly -> poly := pmul 0%Q 1%Q Qplus Qmult Qeq_bool.
Definition pint z : poly := Pc (inject_Z z).
Definition pvar i : poly := norm 0%Q 1%Q Qplus Qmult Qminus Qopp Qeq_bool (PEX i).

(* A refutation. Its polynomials are numbered, and [Hor i a b] is a times variable i, plus b.
   It ends where a polynomial has no sign left, or where the known signs make a clause false. *)
Inductive horner := Rat (n : Z) (d : positive) | Hor (i : positive) (a b : horner).
Inductive reason := Known (p : positive) | Sum (a b : reason) | Product (a b : reason) | Square (a : reason).
Inductive refutation :=
| Split (p : positive) (a : signs) (yes no : refutation)
| Derive (r : reason) (rest : refutation)
| Clash (p : positive)
| Absurd (clause : nat) (swapped : list positive).

Definition facts := list (poly * signs).

Fixpoint known (fs : facts) (p : poly) : signs :=
  match fs with
  | (q, a) :: rest => if Peq Qeq_bool q p then common a (known rest p) else known rest p
  | [] => match p with
          | Pc c => match Qnum c with Z0 => Nul | Zpos _ => Pos | Zneg _ => Neg end
          | _ => Signs true true true
          end
  end.

Definition shows fs p a := is_empty (common (known fs p) (others a)).

Definition decided fs r p q :=
  let d := psub p q in
  if shows fs d (signs_for r) then Some true else if shows fs d (others (signs_for r)) then Some false else None.

Local Notation "'do' x <- a ; b" := (match a with Some x => b | None => None end)
  (at level 200, x name, a at level 100, b at level 200, only parsing).

Section Checker.
(* Nothing is assumed of these two: a variable counts as a reciprocal or a root once it is known to be one. *)
Variables (table : positive -> poly) (helpers : list poly).

(* The order is given, since at a tie it must not depend on how much else is known. *)
Definition ordered swapped fs (p q : poly) :=
  let d := psub p q in
  if existsb (Peq Qeq_bool d) swapped then if shows fs d NonNeg then Some (q, p) else None
  else if shows fs d NonPos then Some (p, q) else None.

Definition inverted fs (p : poly) :=
  match p with
  | Pc c => if Qeq_bool c 0 then None else Some (Pc (Qinv c))
  | _ => find (fun u => shows fs (psub (pmul p u) (pint 1)) Nul) helpers
  end.

Definition rooted fs p := find (fun r => shows fs r NonNeg && shows fs (psub (pmul r r) p) Nul) helpers.

Fixpoint piece swapped fs e : option poly :=
  match e with
  | Num z => Some (pint z)
  | Var i => Some (pvar i)
  | Add a b => do p <- piece swapped fs a; do q <- piece swapped fs b; Some (padd p q)
  | Sub a b => do p <- piece swapped fs a; do q <- piece swapped fs b; Some (psub p q)
  | Mul a b => do p <- piece swapped fs a; do q <- piece swapped fs b; Some (pmul p q)
  | Opp a => do p <- piece swapped fs a; Some (psub (pint 0) p)
  | Inv a => do p <- piece swapped fs a; inverted fs p
  | Power a n => do p <- piece swapped fs a; Some (Nat.iter n (pmul p) (pint 1))
  | Least a b => do p <- piece swapped fs a; do q <- piece swapped fs b; option_map fst (ordered swapped fs p q)
  | Greatest a b => do p <- piece swapped fs a; do q <- piece swapped fs b; option_map snd (ordered swapped fs p q)
  | Size a => do p <- piece swapped fs a; option_map snd (ordered swapped fs p (psub (pint 0) p))
  | Root a => do p <- piece swapped fs a; rooted fs p
  | Test r a b yes no =>
    do p <- piece swapped fs a; do q <- piece swapped fs b; do c <- decided fs r p q; if c then piece swapped fs yes else piece swapped fs no
  end.

(* The known signs give the formula this truth value. *)
Fixpoint settles swapped fs (truth : bool) f :=
  match f with
  | Top => truth
  | Bottom => negb truth
  | Atom r a b =>
    match (do p <- piece swapped fs a; do q <- piece swapped fs b; decided fs r p q) with Some c => eqb c truth | None => false end
  | Not f => settles swapped fs (negb truth) f
  | And f g => if eqb (settles swapped fs truth f) truth then settles swapped fs truth g else negb truth
  | Or f g => if eqb (settles swapped fs truth f) truth then truth else settles swapped fs truth g
  end.

Fixpoint derived fs r : poly * signs :=
  match r with
  | Known i => let p := table i in (p, known fs p)
  | Sum a b => let (p, x) := derived fs a in let (q, y) := derived fs b in (padd p q, of_sum x y)
  | Product a b => let (p, x) := derived fs a in let (q, y) := derived fs b in (pmul p q, of_product x y)
  | Square a => let (p, x) := derived fs a in (pmul p p, of_square x)
  end.

(* A step that is used twice may meet a case that is already empty. *)
Definition is_void (fs : facts) := match fs with (p, _) :: _ => is_empty (known fs p) | [] => false end.

Fixpoint refutes (clauses : list formula) (fs : facts) proof : bool :=
  if is_void fs then true else
  match proof with
  | Split i a yes no =>
    if refutes clauses ((table i, a) :: fs) yes then refutes clauses ((table i, others a) :: fs) no else false
  | Derive r rest => refutes clauses (derived fs r :: fs) rest
  | Clash i => is_empty (known fs (table i))
  | Absurd i swapped => settles (map table swapped) fs false (nth i clauses Top)
  end.

Variable env : positive -> R.

Fixpoint value e :=
  match e with
  | Num z => IZR z
  | Var i => env i
  | Add a b => value a + value b
  | Sub a b => value a - value b
  | Mul a b => value a * value b
  | Opp a => - value a
  | Inv a => / value a
  | Power a n => value a ^ n
  | Least a b => Rmin (value a) (value b)
  | Greatest a b => Rmax (value a) (value b)
  | Size a => Rabs (value a)
  | Root a => sqrt (value a)
  | Test r a b yes no => tested r (value a) (value b) (value yes) (value no)
  end.

Fixpoint holds f :=
  match f with
  | Top => True
  | Bottom => False
  | Atom r a b => related r (value a) (value b)
  | Not f => ~ holds f
  | And f g => holds f /\ holds g
  | Or f g => holds f \/ holds g
  end.

Definition all_hold := fold_right (fun f rest => holds f /\ rest) True.

Let at_env : poly -> R := eval_pol Rplus Rmult Q2R env.

Lemma at_add p q : at_env (padd p q) = at_env p + at_env q.
Proof. apply (eval_pol_add Rsor QSORaddon). Qed.
Lemma at_sub p q : at_env (psub p q) = at_env p - at_env q.
Proof. apply (eval_pol_sub Rsor QSORaddon). Qed.
Lemma at_mul p q : at_env (pmul p q) = at_env p * at_env q.
Proof. apply (eval_pol_mul Rsor QSORaddon). Qed.
Lemma at_var i : at_env (pvar i) = env i.
Proof. symmetry. apply (eval_pol_norm Rsor QSORaddon env (PEX i)). Qed.
Lemma at_int z : at_env (pint z) = IZR z.
Proof. cbn. unfold Q2R; cbn. field. Qed.
Lemma at_same p q : Peq Qeq_bool p q = true -> at_env p = at_env q.
Proof. intros E. exact (Peq_ok (SORsetoid Rsor) (Rops_wd Rsor) (SORrm QSORaddon) p q E env). Qed.

Definition true_facts : facts -> Prop := Forall (fun f => has (snd f) (at_env (fst f))).

Section Facts.
Variables (swapped : list poly) (fs : facts) (Facts : true_facts fs).

Lemma known_sound p : has (known fs p) (at_env p).
Proof.
  induction Facts as [| [q a] rest Q Rest IH]; cbn [known].
  - assert (Any : forall x, has (Signs true true true) x) by (intros x; now by_sign x).
    destruct p as [[n d] | |]; try apply Any. change (at_env _) with (IZR n * / IZR (Zpos d)).
    assert (0 < / IZR (Zpos d)) by now apply Rinv_0_lt_compat, IZR_lt.
    destruct n as [| n | n]; cbn [Qnum]; [right; left | right; right | left]; (split; [| easy]).
    + ring.
    + assert (0 < IZR (Zpos n)) by now apply IZR_lt. nra.
    + assert (IZR (Zneg n) < 0) by now apply IZR_lt. nra.
  - destruct Peq eqn:E; [apply has_common; [now rewrite <- (at_same _ _ E) |] |]; auto.
Qed.

Lemma shows_sound p a : shows fs p a = true -> has a (at_env p).
Proof.
  intros E. destruct (has_or_not a (at_env p)) as [| No]; [easy |].
  destruct (has_none _ _ E (has_common _ _ _ (known_sound p) No)).
Qed.

Ltac shown E := apply shows_sound in E; rewrite at_sub in E; destruct E as [[] | [[] | []]]; try discriminate.

Lemma decided_sound r p q c : decided fs r p q = Some c ->
  if c then related r (at_env p) (at_env q) else ~ related r (at_env p) (at_env q).
Proof.
  unfold decided. destruct shows eqn:E; [| clear E; destruct shows eqn:E; [| easy]];
    intros [= <-]; destruct r; shown E; cbn [related]; lra.
Qed.

Lemma ordered_sound p q o : ordered swapped fs p q = Some o ->
  at_env (fst o) = Rmin (at_env p) (at_env q) /\ at_env (snd o) = Rmax (at_env p) (at_env q).
Proof.
  unfold ordered, Rmin, Rmax. destruct existsb; (destruct shows eqn:E; [| easy]);
    intros [= <-]; shown E; cbn [fst snd]; destruct Rle_dec; lra.
Qed.

Lemma inverted_sound p u : inverted fs p = Some u -> at_env u = / at_env p.
Proof.
  assert (find (fun u => shows fs (psub (pmul p u) (pint 1)) Nul) helpers = Some u -> at_env u = / at_env p).
  { intros [_ E]%find_some. shown E. rewrite at_mul, at_int in *.
    assert (at_env p <> 0) by nra. apply Rmult_eq_reg_l with (at_env p); [rewrite Rinv_r |]; lra. }
  destruct p; try easy. cbn [inverted]. destruct Qeq_bool eqn:E; [easy |]. intros [= <-].
  now apply Q2R_inv, Qeq_bool_neq.
Qed.

Lemma piece_sound e : forall p, piece swapped fs e = Some p -> at_env p = value e.
Proof.
  induction e; cbn [piece value]; intros result;
    repeat match goal with
    | IH : forall p, piece swapped fs ?a = Some p -> _ |- match piece swapped fs ?a with _ => _ end = _ -> _ =>
      destruct (piece swapped fs a); [rewrite <- (IH _ eq_refl) | easy]
    end;
    try (destruct ordered eqn:E; [apply ordered_sound in E as [] | easy]; cbn [option_map]);
    try (intros K; apply (f_equal (fun o => match o with Some p => at_env p | None => 0 end)) in K; cbv beta iota in K;
         rewrite <- K; clear K; rewrite ?at_add, ?at_sub, ?at_mul, ?at_int, ?at_var in *; lra).
  - apply inverted_sound.
  - intros [= <-]. induction n; [apply at_int |]. cbn [pow]. rewrite <- IHn. apply at_mul.
  - intros [= <-]. rewrite H0, at_sub, at_int. unfold Rmax, Rabs. destruct Rle_dec, Rcase_abs; lra.
  - intros [_ [Sign E]%andb_prop]%find_some. symmetry. apply shows_sound in Sign.
    shown E. rewrite at_mul in *. replace (at_env p) with (at_env result * at_env result) by lra.
    apply sqrt_square. destruct Sign as [[] | [[] | []]]; easy || lra.
  - destruct decided as [c |] eqn:E; [apply decided_sound in E | easy].
    destruct c; [intros ->%IHe3 | intros ->%IHe4]; destruct r; cbn [tested related] in *;
      now match goal with |- _ = if ?test then _ else _ => destruct test end.
Qed.

Lemma settles_sound f : forall truth, settles swapped fs truth f = true -> if truth then holds f else ~ holds f.
Proof.
  induction f as [| | r a b | f IH | f IHf g IHg | f IHf g IHg]; cbn [settles holds]; intros truth.
  1, 2: destruct truth; cbn; auto; easy.
  - destruct (piece swapped fs a) eqn:A; [| easy]. destruct (piece swapped fs b) eqn:B; [| easy].
    destruct decided eqn:E; [| easy]. intros <-%eqb_prop.
    rewrite <- (piece_sound _ _ A), <- (piece_sound _ _ B). now apply decided_sound.
  - intros K%IH. destruct truth; cbn in K; tauto.
  - specialize (IHf truth); specialize (IHg truth). destruct (settles swapped fs truth f), truth; cbn; try easy; tauto.
  - specialize (IHf truth); specialize (IHg truth). destruct (settles swapped fs truth f), truth; cbn; try easy; tauto.
Qed.

Lemma derived_sound r : has (snd (derived fs r)) (at_env (fst (derived fs r))).
Proof.
  induction r; cbn [derived]; repeat destruct (derived fs _); cbn [fst snd] in *; rewrite ?at_add, ?at_mul;
    auto using known_sound, has_sum, has_product, has_square.
Qed.

End Facts.

Lemma refutes_sound clauses proof : all_hold clauses -> forall fs, true_facts fs -> refutes clauses fs proof <> true.
Proof.
  intros All. assert (Void : forall fs, true_facts fs -> is_void fs = false).
  { intros [| [p a] fs] Facts; [easy |]. apply not_true_is_false. intros E.
    exact (has_none _ _ E (known_sound _ Facts _)). }
  induction proof as [i a yes Yes no No | r rest IH | i | i swapped]; intros fs Facts; cbn [refutes];
    rewrite (Void fs Facts).
  - destruct (refutes _ _ yes) eqn:E; [| easy].
    destruct (has_or_not a (at_env (table i))); [destruct (Yes ((table i, a) :: fs)) | apply No]; easy || now constructor.
  - apply IH. constructor; [now apply derived_sound | easy].
  - intros E. exact (has_none _ _ E (known_sound fs Facts _)).
  - intros E. apply (settles_sound _ fs Facts _ _ E). clear E. revert i.
    induction clauses; intros [| i]; cbn in *; try easy. now apply IHclauses.
Qed.

End Checker.

Fixpoint expanded h : poly :=
  match h with Rat n d => Pc (n # d) | Hor i a b => padd (pmul (expanded a) (pvar i)) (expanded b) end.

Record certificate := Certificate { polynomials : list horner; auxiliaries : list positive; steps : refutation }.

Definition accepts c clauses :=
  let enter '(i, table) h := (Pos.succ i, PositiveMap.add i (expanded h) table) in
  let table := snd (fold_left enter (polynomials c) (1%positive, PositiveMap.empty poly)) in
  let entry i := match PositiveMap.find i table with Some p => p | None => pint 0 end in
  refutes entry (map pvar (auxiliaries c)) clauses [] (steps c).

Theorem accepted c (values : list R) clauses :
  all_hold (fun i => nth (pred (Pos.to_nat i)) values 0) clauses -> accepts c clauses = true -> False.
Proof. intros All. eapply refutes_sound; [exact All | constructor]. Qed.

Lemma reciprocal x : exists u, x = 0 \/ x * u = 1.
Proof. exists (/ x). destruct (Req_dec x 0); [now left | right; now field]. Qed.

Lemma square_root x : exists r, x < 0 \/ r >= 0 /\ r * r = x.
Proof. exists (sqrt x). pose proof (sqrt_pos x). pose proof (sqrt_sqrt x). destruct (Rlt_dec x 0); lra. Qed.

Ltac place x values :=
  lazymatch values with
  | x :: _ => constr:(1%positive)
  | _ :: ?rest => let i := place x rest in eval compute in (Pos.succ i)
  end.

Ltac as_term values e :=
  let one node a := let a := as_term values a in uconstr:(node a) in
  let two node a b := let a := as_term values a in let b := as_term values b in uconstr:(node a b) in
  let test r a b yes no := let node := two uconstr:(Test r) a b in two node yes no in
  lazymatch e with
  | IZR ?z => uconstr:(Num z)
  | ?a + ?b => two Add a b
  | ?a - ?b => two Sub a b
  | ?a * ?b => two Mul a b
  | ?a / ?b => let a := as_term values a in let b := as_term values b in uconstr:(Mul a (Inv b))
  | - ?a => one Opp a
  | ?a ^ ?n => let a := as_term values a in uconstr:(Power a n)
  | Rmin ?a ?b => two Least a b
  | Rmax ?a ?b => two Greatest a b
  | Rabs ?a => one Size a
  | sqrt ?a => one Root a
  | if Rlt_dec ?a ?b then ?yes else ?no => test Less a b yes no
  | if Rle_dec ?a ?b then ?yes else ?no => test AtMost a b yes no
  | if Rgt_dec ?a ?b then ?yes else ?no => test More a b yes no
  | if Rge_dec ?a ?b then ?yes else ?no => test AtLeast a b yes no
  | if Req_EM_T ?a ?b then ?yes else ?no => test Equal a b yes no
  | _ => let i := place e values in uconstr:(Var i)
  end.

Ltac as_formula values P :=
  let atom r a b := let a := as_term values a in let b := as_term values b in uconstr:(Atom r a b) in
  let two node f g := let f := as_formula values f in let g := as_formula values g in uconstr:(node f g) in
  lazymatch P with
  | True => uconstr:(Top)
  | False => uconstr:(Bottom)
  | ~ ?f => let f := as_formula values f in uconstr:(Not f)
  | ?f /\ ?g => two And f g
  | ?f \/ ?g => two Or f g
  | ?a < ?b => atom Less a b
  | ?a <= ?b => atom AtMost a b
  | ?a > ?b => atom More a b
  | ?a >= ?b => atom AtLeast a b
  | ?a = ?b => atom Equal a b
  end.

Ltac as_clauses values P :=
  lazymatch P with
  | True => uconstr:(@nil formula)
  | ?f /\ ?rest => let f := as_formula values f in let rest := as_clauses values rest in uconstr:(@cons formula f rest)
  end.

(* [given] proves the clauses, as a conjunction that ends in True. *)
Ltac by_cases c values given :=
  let P := type of given in
  let P := eval cbv beta iota zeta delta
    -[not IZR Rplus Rminus Rmult Rdiv Ropp Rinv pow Rmin Rmax Rabs sqrt Rlt Rle Rgt Rge
      Rlt_dec Rle_dec Rgt_dec Rge_dec Req_EM_T]
    in P in
  let clauses := as_clauses values P in
  refine (accepted c values clauses given _); vm_compute; first [reflexivity | fail 1 "the cases do not refute it"].
