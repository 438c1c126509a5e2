import Bandits
/-! ## Imitation rules, after Schlag (1996)

`m` gives the chance that an individual who is picked at random plays i, and samples players of j and perhaps k. Any
population, finite or not, under any symmetric way of sampling, has such an `m`. Its sum does not affect a sign.
Conversely, if EIP is negative under some `m`, it is so for one group that meets, which is a population by itself. -/
namespace Symlearn
noncomputable section
open scoped Classical
variable {K : Type} [OrderedField K] (A : List K) (lo hi : K)

/-! `F i x j y r` is the chance of playing r tomorrow, for one who played i for x, and saw j pay y. -/
namespace OneSample
variable (F : K → K → K → K → K → K)

/-- Whatever she may observe, her response is a distribution. -/
def Valid (Defined : K → K → K → K → K → Prop) : Prop :=
  ∀ i ∈ A, ∀ j ∈ A, ∀ x, Between lo hi x → ∀ y, Between lo hi y → IsResponse A (F i x j y) (Defined i x j y)

/-- She never adopts an action that she has not seen. -/
def Imitating : Prop :=
  ∀ i ∈ A, ∀ j ∈ A, ∀ r ∈ A, ∀ x, Between lo hi x → ∀ y, Between lo hi y → r ≠ i ∧ r ≠ j → F i x j y r = 0

/-- The expected improvement of one who plays i, and samples a player of j. -/
def gain (B : Bandit K) (i j : K) : K :=
  E (B i) fun x => E (B j) fun y => ∑ r ∈ A, F i x j y r * (mean B r - mean B i)

/-- EIP, the expected change in the average payoff, is never negative. -/
def Improving : Prop :=
  ∀ m : K → K → K, (∀ i ∈ A, ∀ j ∈ A, m i j ≥ 0 ∧ m i j = m j i) →
  ∀ B, IsBandit A lo hi B → ∑ i ∈ A, ∑ j ∈ A, m i j * gain A F B i j ≥ 0

/-- The expected change in the share of r, in an infinite population with shares p. -/
def f (p : K → K) (B : Bandit K) (r : K) : K :=
  (∑ i ∈ A, p i * (∑ j ∈ A, p j * E (B i) fun x => E (B j) fun y => F i x j y r)) - p r
end OneSample

/-! In `F i x j y k z r` she has also seen k pay z. -/
namespace TwoSamples
variable (F : K → K → K → K → K → K → K → K)

def Valid (Defined : K → K → K → K → K → K → K → Prop) : Prop :=
  ∀ i ∈ A, ∀ j ∈ A, ∀ k ∈ A, ∀ x, Between lo hi x → ∀ y, Between lo hi y → ∀ z, Between lo hi z →
    IsResponse A (F i x j y k z) (Defined i x j y k z)

def Imitating : Prop :=
  ∀ i ∈ A, ∀ j ∈ A, ∀ k ∈ A, ∀ r ∈ A, ∀ x, Between lo hi x → ∀ y, Between lo hi y → ∀ z, Between lo hi z →
    r ≠ i ∧ r ≠ j ∧ r ≠ k → F i x j y k z r = 0

def gain (B : Bandit K) (i j k : K) : K :=
  E (B i) fun x => E (B j) fun y => E (B k) fun z => ∑ r ∈ A, F i x j y k z r * (mean B r - mean B i)

def Improving : Prop :=
  ∀ m : K → K → K → K, (∀ i ∈ A, ∀ j ∈ A, ∀ k ∈ A, m i j k ≥ 0 ∧ m i j k = m j i k ∧ m i j k = m i k j) →
  ∀ B, IsBandit A lo hi B → ∑ i ∈ A, ∑ j ∈ A, ∑ k ∈ A, m i j k * gain A F B i j k ≥ 0
end TwoSamples

end
end Symlearn
