/-! ## Numbers, actions and sums

Core Lean has no real numbers. So each theorem holds in every Archimedean ordered field `K`. The reals are one.

To read Lean: `h a b` is h(a, b), `fun x => …` is the function of x, and a `Prop` is a statement. Of a pair `d`, the
parts are `d.1` and `d.2`. A `variable` line gives the first arguments of each definition below it that reads them. -/
namespace Symlearn
attribute [scoped instance] Lean.Grind.Semiring.natCast Lean.Grind.Ring.intCast

/-- The usual laws of +, −, ×, / and ≤, and that no number is above every whole one. -/
class OrderedField (K : Type) extends
  Lean.Grind.Field K, LE K, LT K, Std.IsLinearOrder K, Std.LawfulOrderLT K, Lean.Grind.OrderedRing K where
  archimedean : ∀ x : K, ∃ m : Nat, x ≤ m

/-- The rationals are one, so the laws of an ordered field can be met. -/
example : OrderedField Rat where
  archimedean x := ⟨x.ceil.toNat, Rat.le_trans Rat.le_ceil (Rat.intCast_le_intCast.2 (Int.self_le_toNat _))⟩

/-- An ordered field with exp, log and roots. Each law is true of the reals. -/
class Reals (K : Type) extends OrderedField K where
  exp : K → K
  log : K → K
  root : Nat → K → K
  exp_add : ∀ u v, exp (u + v) = exp u * exp v
  exp_above_tangent : ∀ u, u ≠ 0 → u + 1 < exp u
  exp_above_cubic : ∀ u, 1 + u + u * u / 2 + u * u * u / 6 ≤ exp u
  /-- This says that tanh (u / 2) < u / 2. -/
  exp_below_ratio : ∀ u, 0 < u → exp u * (2 - u) < 2 + u
  log_exp : ∀ u, log (exp u) = u
  exp_log : ∀ x, 0 < x → exp (log x) = x
  root_of_positive : ∀ (m : Nat) x, m ≠ 0 → 0 < x → 0 < root m x ∧ root m x ^ m = x
  /-- A convention. A rule that takes the root of a negative number counts as undefined there. -/
  root_elsewhere : ∀ m x, x ≤ 0 → root m x = 0
export Reals (exp log root)

variable {K : Type} [OrderedField K] {α : Type}

/-- The actions are the numbers 1 to n. A vector is a function, of which only the values at the actions count. -/
def actions (n : Nat) : List K := (List.range n).map fun k => ((k + 1 : Nat) : K)

/-- The sum of `h` over a list, which is written `∑ k ∈ l, h k`. -/
def sum : List α → (α → K) → K
  | [], _ => 0
  | a :: rest, h => h a + sum rest h
scoped macro "∑ " k:ident " ∈ " l:term ", " body:term:67 : term => `(sum $l fun $k => $body)

noncomputable section
open scoped Classical

def larger (a b : K) : K := if a ≥ b then a else b

def largest : List K → K
  | [] => 0
  | [a] => a
  | a :: rest => larger a (largest rest)

/-- The largest `h k` among the `k` that count, and 0 if none does. -/
def maxOver (l : List K) (h : K → K) (counts : K → Prop) : K := largest ((l.filter fun k => counts k).map h)

/-- Item k of a list, from 1, and the default if there is none. -/
def nth (default : α) (k : K) : List α → α
  | [] => default
  | a :: rest => if k = 1 then a else nth default (k - 1) rest

/-- An entry of a vector or matrix that the rule lists. -/
def entry (k : K) (items : List K) : K := nth 0 k items

def Whole (x : K) : Prop := ∃ z : Int, x = z

def Between (lo hi x : K) : Prop := x ≥ lo ∧ x ≤ hi

def IsDistribution (A : List K) (p : K → K) : Prop := (∀ i ∈ A, p i ≥ 0) ∧ ∑ i ∈ A, p i = 1

end
end Symlearn
