import Numbers
/-! ## Revision protocols, after Sandholm

At the shares `p` and the mean payoffs `π`, those who play i switch to j at `rate i j`. -/
namespace Symlearn.Protocol
noncomputable section
open scoped Classical
variable {K : Type} [OrderedField K] (A : List K) (p π : K → K) (rate : K → K → K)

/-- In Lean x / 0 = 0, so validity also asks that the rule's formulas are `Defined` as they are written. -/
def Valid (Defined : K → K → Prop) : Prop := ∀ i ∈ A, ∀ j ∈ A, i ≠ j ∧ p i > 0 → Defined i j ∧ rate i j ≥ 0

/-- The flow from i to j. The rate out of an action that nobody plays is never read. -/
def flow (i j : K) : K := if p i > 0 then p i * rate i j else 0

/-- The mean dynamic. -/
def f (i : K) : K := ∑ j ∈ A, (flow p rate j i - flow p rate i j)

/-- The rate of change of the average payoff, with the payoffs held fixed. -/
def g : K := ∑ i ∈ A, f A p rate i * π i

/-- Wherever the shares move, they move toward higher payoffs. -/
def PositiveCorrelation : Prop := (∃ i ∈ A, f A p rate i ≠ 0) → g A p π rate > 0

/-- Every action in use is a best one. -/
def IsNash : Prop := ∀ i ∈ A, p i > 0 → ∀ j ∈ A, π j ≤ π i

/-- The shares are at rest just at the Nash equilibria. -/
def NashStationary : Prop := (∀ i ∈ A, f A p rate i = 0) ↔ IsNash A p π

end
end Symlearn.Protocol
