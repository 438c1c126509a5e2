import Ranges
/-! ## Working a statement out at one point

Lean's search for instances follows a statement's syntax, and builds the calculation together with its proof. -/
namespace Symlearn
open Lean.Grind
variable {K : Type} [OrderedField K] {α β : Type} {x y : K} {r s : Range} {P Q : Prop} {a b : Option Bool}

class Within (x : K) (r : outParam Range) : Prop where out : r.Has x
class Told (P : Prop) (answer : outParam (Option Bool)) : Prop where out : Tells answer P
/-- The list is the image of plain data. -/
class Listed (l : List α) {β : outParam Type} (data : outParam (List β)) (image : outParam (β → α)) : Prop where
  out : l = data.map image

/-- A statement holds if its calculation answers yes. -/
theorem computed [h : Told P a] (ok : a = some true) : P := h.out.1 ok

/-! Statements -/
def allOf : List (Option Bool) → Option Bool
  | [] => some true
  | some false :: _ => some false
  | some true :: rest => allOf rest
  | none :: rest => if allOf rest = some false then some false else none

theorem Told.of (h : Told Q a) (same : P ↔ Q) : Told P a := propext same ▸ h

theorem tells_all {data : List β} {R : β → Prop} {answers : β → Option Bool} (h : ∀ d, Tells (answers d) (R d)) :
    Tells (allOf (data.map answers)) (∀ d ∈ data, R d) := by
  induction data with
  | nil => simp [Tells, allOf]
  | cons d data ih =>
    have := h d
    simp only [List.map, List.forall_mem_cons]
    rcases answer : answers d with _ | _ | _ <;> simp only [allOf, Tells] at * <;> grind

instance : Told True (some true) := ⟨by simp [Tells]⟩
instance : Told False (some false) := ⟨by simp [Tells]⟩
instance toldNot [h : Told P a] : Told (¬ P) (a.map not) := ⟨by have := h.out; cases a <;> simp_all [Tells]⟩
instance toldAnd [h : Told P a] [h' : Told Q b] : Told (P ∧ Q) (allOf [a, b]) :=
  ⟨by have := h.out; have := h'.out
      rcases a with _ | _ | _ <;> rcases b with _ | _ | _ <;> simp_all [Tells, allOf]⟩
instance [Told P a] [Told Q b] : Told (P ∨ Q) ((allOf [a.map not, b.map not]).map not) :=
  .of (Q := ¬ (¬ P ∧ ¬ Q)) inferInstance (by grind)
instance [Told P a] [Told Q b] : Told (P → Q) ((allOf [a, b.map not]).map not) :=
  .of (Q := ¬ (P ∧ ¬ Q)) inferInstance (by grind)
instance [Told P a] [Told Q b] :
    Told (P ↔ Q) (allOf [(allOf [a, b.map not]).map not, (allOf [b, a.map not]).map not]) :=
  .of (Q := (P → Q) ∧ (Q → P)) inferInstance iff_iff_implies_and_implies

section loops
variable {l : List α} {data : List β} {image : β → α} {R : α → Prop} {answers : β → Option Bool}

instance toldAll [listed : Listed l data image] [h : ∀ d, Told (R (image d)) (answers d)] :
    Told (∀ k ∈ l, R k) (allOf (data.map answers)) := ⟨by simpa [listed.out] using tells_all fun d => (h d).out⟩
instance [Listed l data image] [∀ d, Told (R (image d)) (answers d)] :
    Told (∃ k ∈ l, R k) ((allOf (data.map fun d => (answers d).map not)).map not) :=
  .of (toldNot (h := toldAll (l := l) (R := fun k => ¬ R k))) (by simp)
end loops

instance toldLess [hx : Within x r] [hy : Within y s] : Told (x < y) (r.less s) := ⟨hx.out.less hy.out⟩
instance [Within x r] [Within y s] : Told (x ≤ y) ((s.less r).map not) := .of (Q := ¬ y < x) inferInstance (by grind)
instance [Within x r] [Within y s] : Told (x = y) (allOf [(s.less r).map not, (r.less s).map not]) :=
  .of (Q := x ≤ y ∧ y ≤ x) inferInstance ⟨by grind, fun h => Std.le_antisymm h.1 h.2⟩
instance {j k : Nat} : Told (j ≤ k) (some (j.ble k)) := ⟨by simp [Tells, ← Bool.not_eq_true]⟩
instance {j k : Nat} : Told (j = k) (some (j == k)) := ⟨by simp [Tells]⟩

def Range.isWhole : Range → Option Bool
  | .exactly q => some (q.floor == q)
  | _ => none

instance [h : Within x r] : Told (Whole x) r.isWhole := ⟨by
  match r, h.out with
  | .exactly q, same =>
    have cast (z : Int) : (z : K) = rational z := Field.NormNum.intCast_eq z
    simp only [show x = rational q from same, Whole, cast, rational_eq, Range.isWhole, Tells]
    exact ⟨fun _ => ⟨q.floor, by simp_all⟩, fun _ ⟨z, _⟩ => by simp_all [Rat.floor_intCast]⟩
  | .between _ _, _ | .unknown, _ => simp [Range.isWhole, Tells]⟩

/-! Numbers -/
theorem Within.of (h : Within y r) (same : x = y) : Within x r := same ▸ h

instance {q : Rat} : Within (rational q : K) (.exactly q) := ⟨rfl⟩
instance {m : Nat} : Within (no_index (OfNat.ofNat m : K)) (.exactly m) := ⟨(rational_nat m).symm⟩
instance {m : Nat} : Within (m : K) (.exactly m) := ⟨Field.NormNum.natCast_eq m⟩
instance [hx : Within x r] [hy : Within y s] : Within (x + y) (r.add s) := ⟨hx.out.add hy.out⟩
instance [hx : Within x r] [hy : Within y s] : Within (x * y) (r.mul s) := ⟨hx.out.mul hy.out⟩
instance [hx : Within x r] [hy : Within y s] : Within (larger x y) (r.larger s) := ⟨hx.out.larger hy.out⟩
instance [h : Within x r] : Within x⁻¹ r.inv := ⟨h.out.inv⟩
instance {m : Nat} [h : Within x r] : Within (x ^ m) (r.pow m) := ⟨h.out.pow m⟩
instance [Within x r] : Within (-x) ((Range.exactly (-1)).mul r) :=
  .of (y := rational (-1) * x) inferInstance (by rw [rational_neg, rational_one]; grind)
instance [Within x r] [Within y s] : Within (x - y) (r.add ((Range.exactly (-1)).mul s)) :=
  .of (y := x + -y) inferInstance (by grind)
instance [Within x r] [Within y s] : Within (x / y) (r.mul s.inv) := .of (y := x * y⁻¹) inferInstance (div_eq x y)

def Range.pick : Option Bool → Range → Range → Range
  | some true, r, _ => r
  | some false, _, s => s
  | none, r, s => r.hull s

open scoped Classical in
/-- An `if` without its decision procedure, which would get in the way of the search. -/
noncomputable def choice (P : Prop) (x y : K) : K := if P then x else y

theorem if_eq_choice {_ : Decidable P} : (if P then x else y) = choice P x y := by simp only [choice]; grind

instance [h : Told P a] [hx : Within x r] [hy : Within y s] : Within (choice P x y) (.pick a r s) :=
  ⟨by have := h.out; have := hx.out; have := hy.out; have := hx.out.hull hy.out
      rcases a with _ | _ | _ <;> simp only [Range.pick, Tells, choice] at * <;> grind⟩

def Range.sum (ranges : List Range) : Range := ranges.foldr .add (.exactly 0)

instance {l : List α} {data : List β} {image : β → α} {h : α → K} {ranges : β → Range} [listed : Listed l data image]
    [each : ∀ d, Within (h (image d)) (ranges d)] : Within (sum l h) (.sum (data.map ranges)) := ⟨by
  rw [listed.out]; clear listed
  induction data with
  | nil => exact rational_zero.symm
  | cons d data ih => exact (each d).out.add ih⟩

/-- The candidates of a maximum, if it can be told of each whether it counts. -/
def candidates : List (Option Bool × Range) → Option (List Range)
  | [] => some []
  | (some counts, r) :: rest => (candidates rest).map fun found => bif counts then r :: found else found
  | (none, _) :: _ => none

def Range.largest : List Range → Range
  | [] => .exactly 0
  | [r] => r
  | r :: rest => r.larger (largest rest)

instance {l : List K} {data : List β} {image : β → K} {h : K → K} {R : K → Prop} {ranges : β → Range}
    {answers : β → Option Bool} [listed : Listed l data image] [each : ∀ d, Within (h (image d)) (ranges d)]
    [counts : ∀ d, Told (R (image d)) (answers d)] :
    Within (maxOver l h R)
      (((candidates (data.map fun d => (answers d, ranges d))).map Range.largest).getD .unknown) := ⟨by
  have top : ∀ kept : List β,
      (Range.largest (kept.map ranges)).Has (largest (kept.map fun d => h (image d))) := fun kept => by
    induction kept with
    | nil => exact rational_zero.symm
    | cons d kept ih => cases kept; exact (each d).out; exact (each d).out.larger ih
  open scoped Classical in
  have kept : ∀ found, candidates (data.map fun d => (answers d, ranges d)) = some found →
      found = (data.filter fun d => R (image d)).map ranges := by
    clear listed
    induction data with
    | nil => simp [candidates]
    | cons d data ih =>
      have := (counts d).out
      rcases answer : answers d with _ | _ | _ <;> simp only [List.map, answer, candidates] <;>
        simp [Tells, answer] at this <;> simp [this] <;> grind
  cases found : candidates (data.map fun d => (answers d, ranges d)) with
  | none => trivial
  | some _ => rw [kept _ found, listed.out, maxOver, List.filter_map, List.map_map]; exact top _⟩

instance : Within (entry x []) (.exactly 0) := ⟨rational_zero.symm⟩
instance {rest : List K} [h : Within (choice (x = 1) y (entry (x - 1) rest)) r] : Within (entry x (y :: rest)) r := h

/-! The data of a counterexample -/
instance {n : Nat} : Listed (actions n : List K) ((List.range n).map fun k => ((k + 1 : Nat) : Rat)) rational :=
  ⟨by simp only [actions, List.map_map]; exact List.map_congr_left fun _ _ => Field.NormNum.natCast_eq _⟩

def lookup (default : α) (q : Rat) : List α → α
  | [] => default
  | a :: rest => if q = 1 then a else lookup default (q - 1) rest

theorem nth_rational (default : α) (q : Rat) (l : List α) : nth default (rational q : K) l = lookup default q l := by
  induction l generalizing q with
  | nil => rfl
  | cons a l ih => simp only [nth, lookup, ← rational_one (K := K), rational_eq, ← rational_sub, ih]

/-- A vector, from its entries at the actions 1, 2, …. -/
noncomputable def vector (data : List Rat) (k : K) : K := rational (nth 0 k data)
/-- A bandit, from each action's payoffs with their probabilities. -/
noncomputable def bandit (arms : List (Lottery Rat Rat)) (k : K) : Lottery K K :=
  (nth [] k arms).map fun d => (rational d.1, rational d.2)
/-- Correlated payoffs, from what all actions pay in each world, with its probability. -/
noncomputable def worlds (data : Lottery Rat (List Rat)) : Lottery K (K → K) :=
  data.map fun d => (vector d.1, rational d.2)

def Range.lookup (data : List Rat) : Range → Range
  | .exactly q => .exactly (Symlearn.lookup 0 q data)
  | _ => .unknown

instance {data : List Rat} [h : Within x r] : Within (vector data x) (r.lookup data) := ⟨by
  match r, h.out with
  | .exactly q, same => exact same ▸ congrArg rational (nth_rational 0 q data)
  | .between _ _, _ | .unknown, _ => trivial⟩
instance {arms : List (Lottery Rat Rat)} {q : Rat} :
    Listed (bandit arms (rational q : K)) (lookup [] q arms) fun d => (rational d.1, rational d.2) :=
  ⟨by rw [bandit, nth_rational]⟩
instance {data : Lottery Rat (List Rat)} :
    Listed (worlds data : Lottery K _) data fun d => (vector d.1, rational d.2) := ⟨rfl⟩

end Symlearn
