import Bandits
/-! ## Learning rules, after Börgers, Morales and Sarin (2001) -/
namespace Symlearn
noncomputable section
open scoped Classical
variable {K : Type} [OrderedField K] {Env : Type}

/-- A learner in one state, with the actions `A` and payoffs from `lo` to `hi`. Three kinds are made below. -/
structure Learner (K Env : Type) where
  A : List K
  lo : K
  hi : K
  /-- The environments that she may face. -/
  Allowed : Env → Prop
  /-- The environment in which each action k pays `u k` for sure. -/
  sure : (K → K) → Env
  /-- Each action's mean payoff. -/
  π : Env → K → K
  /-- The expected change in each action's probability. -/
  f : Env → K → K

/-- The payoffs at which action j pays `there`, and all others `elsewhere`. -/
def spike (j there elsewhere : K) : K → K := fun k => if k = j then there else elsewhere

namespace Learner
variable (r : Learner K Env)

/-- The expected change in her expected payoff. -/
def g (e : Env) : K := ∑ i ∈ r.A, r.f e i * r.π e i

def IsBest (e : Env) (i : K) : Prop := ∀ k ∈ r.A, r.π e k ≤ r.π e i

def AllEqual (e : Env) : Prop := ∀ i ∈ r.A, r.IsBest e i

/-- Definition 5: where all means are equal, no action's probability is expected to change. -/
def Unbiased : Prop := ∀ e, r.Allowed e → r.AllEqual e → ∀ i ∈ r.A, r.f e i = 0

/-- Definition 3: unless all means are equal, her expected payoff rises. -/
def AbsolutelyExpedient : Prop := ∀ e, r.Allowed e → ¬ r.AllEqual e → r.g e > 0

/-- Definition 4: unless all means are equal, the best actions gain probability, taken together. -/
def Monotone : Prop :=
  ∀ e, r.Allowed e → ¬ r.AllEqual e → ∑ i ∈ r.A, (if r.IsBest e i then r.f e i else 0) > 0

/-- How fast a higher payoff for j draws probability away from i. For an unbiased rule of the paper it is σⱼ σᵢ Bⱼᵢ
if j ≠ i, and −σᵢ (1 − σᵢ) Bᵢᵢ if j = i. -/
def flow (j i : K) : K := -r.f (r.sure (spike j r.hi r.lo)) i / (r.hi - r.lo)

/-- Definition 6: Bᵢᵢ > 0 for every i. -/
def OwnPositive : Prop := r.Unbiased ∧ ∀ i ∈ r.A, r.flow i i < 0

/-- Definition 7: no Bⱼᵢ is negative for j ≠ i, and a positive one leads into each proper set C of actions. -/
def CrossNegative : Prop :=
  r.Unbiased ∧ (∀ i ∈ r.A, ∀ j ∈ r.A, i ≠ j → r.flow j i ≥ 0) ∧
  ∀ C : K → Prop, (∃ i ∈ r.A, C i) → (∃ j ∈ r.A, ¬ C j) → ∃ i ∈ r.A, ∃ j ∈ r.A, C i ∧ ¬ C j ∧ r.flow j i > 0

end Learner

/-- Today's strategy is a distribution with no zero. -/
def Interior (A : List K) (σ : K → K) : Prop := (∀ i ∈ A, σ i > 0) ∧ ∑ i ∈ A, σ i = 1

/-! She sees her own payoff alone. `L j x i` is tomorrow's probability of i, after j has paid x. -/
namespace Alone
variable (A : List K) (lo hi : K) (σ : K → K) (L : K → K → K → K)

/-- Today's strategy σ is interior, and whatever she may observe, tomorrow's is a distribution. -/
def Valid (Defined : K → K → K → Prop) : Prop :=
  Interior A σ ∧ ∀ j ∈ A, ∀ x, Between lo hi x → IsResponse A (L j x) (Defined j x)

def learner : Learner K (Bandit K) where
  A := A; lo := lo; hi := hi
  Allowed := IsBandit A lo hi
  sure u k := [(u k, 1)]
  π := mean
  f B i := (∑ j ∈ A, σ j * E (B j) fun x => L j x i) - σ i
end Alone

/-! She sees what every action pays, `u`. Those payoffs may be correlated, so an environment is one lottery of them. -/
namespace Forgone
variable (A : List K) (lo hi : K) (σ : K → K) (L : K → (K → K) → K → K)

def Valid (Defined : K → (K → K) → K → Prop) : Prop :=
  Interior A σ ∧ ∀ j ∈ A, ∀ u : K → K, (∀ k ∈ A, Between lo hi (u k)) → IsResponse A (L j u) (Defined j u)

def learner : Learner K (Lottery K (K → K)) where
  A := A; lo := lo; hi := hi
  Allowed := IsLottery fun u => ∀ k ∈ A, Between lo hi (u k)
  sure u := [(u, 1)]
  π e k := E e fun u => u k
  f e i := E e fun u => (∑ j ∈ A, σ j * L j u i) - σ i
end Forgone

/-! She also sees a peer, who played k for y. The peer's action is drawn from the shares `p`. -/
namespace WithPeer
variable (A : List K) (lo hi : K) (σ p : K → K) (L : K → K → K → K → K → K)

def Valid (Defined : K → K → K → K → K → Prop) : Prop :=
  Interior A σ ∧ ∀ j ∈ A, ∀ k ∈ A, ∀ x, Between lo hi x → ∀ y, Between lo hi y →
    IsResponse A (L j x k y) (Defined j x k y)

def learner : Learner K (Bandit K) where
  A := A; lo := lo; hi := hi
  Allowed := IsBandit A lo hi
  sure u k := [(u k, 1)]
  π := mean
  f B i := (∑ j ∈ A, σ j * (∑ k ∈ A, p k * E (B j) fun x => E (B k) fun y => L j x k y i)) - σ i
end WithPeer

end
end Symlearn
