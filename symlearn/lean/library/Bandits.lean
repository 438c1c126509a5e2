import Numbers
/-! ## Bandits of finite support -/
namespace Symlearn
noncomputable section
open scoped Classical
variable {K : Type} [OrderedField K] {α : Type}

/-- A list of pairs: an outcome, and its probability. -/
abbrev Lottery (K α : Type) := List (α × K)

/-- Each outcome is a possible one, no probability is negative, and they sum to 1. -/
def IsLottery (possible : α → Prop) (l : Lottery K α) : Prop :=
  (∀ d ∈ l, possible d.1 ∧ d.2 ≥ 0) ∧ ∑ d ∈ l, d.2 = 1

/-- The expectation of `h`. -/
def E (l : Lottery K α) (h : α → K) : K := ∑ d ∈ l, d.2 * h d.1

/-- Each action has a lottery of payoffs, which is called its arm. -/
abbrev Bandit (K : Type) := K → Lottery K K

/-- Every action of `A` pays between `lo` and `hi`. -/
def IsBandit (A : List K) (lo hi : K) (B : Bandit K) : Prop := ∀ i ∈ A, IsLottery (Between lo hi) (B i)

/-- The papers' πᵢ. -/
def mean (B : Bandit K) (i : K) : K := E (B i) fun x => x

/-- In Lean x / 0 = 0, so validity also asks that the rule's formulas are `Defined` as they are written. -/
def IsResponse (A : List K) (L : K → K) (Defined : K → Prop) : Prop := (∀ i ∈ A, Defined i) ∧ IsDistribution A L

/-- At each level, `a` has no more expected loss than `b`. The expectations jump or bend only at the arms' payoffs. -/
def LosesNoMore (loss : K → K → K) (a b : Lottery K K) : Prop :=
  (∀ d ∈ a, E a (loss d.1) ≤ E b (loss d.1)) ∧ ∀ d ∈ b, E a (loss d.1) ≤ E b (loss d.1)

/-- First-order dominance: `a` is never more likely than `b` to pay some level or less. -/
def FirstOrder (a b : Lottery K K) : Prop := LosesNoMore (fun level x => if x ≤ level then 1 else 0) a b

/-- `b` is a mean-preserving spread of `a`, or the same. -/
def LessRisky (a b : Lottery K K) : Prop :=
  E a (fun x => x) = E b (fun x => x) ∧ LosesNoMore (fun level x => larger (level - x) 0) a b

/-- Under the motion `f`, the actions that are at least as good as every action do not lose, taken together. -/
def Favours (Better : Lottery K K → Lottery K K → Prop) (A : List K) (lo hi : K) (f : Bandit K → K → K) : Prop :=
  ∀ B, IsBandit A lo hi B → ∑ i ∈ A, (if ∀ k ∈ A, Better (B i) (B k) then f B i else 0) ≥ 0

end
end Symlearn
