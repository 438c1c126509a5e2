import Flows
import Dominance
/-! ## When a learner has flows: Proposition 1 of Börgers, Morales and Sarin, and its like for those who see more -/
namespace Symlearn
open scoped Classical
variable {K : Type} [OrderedField K] {n : Nat} {lo hi : K} {σ p : K → K}

def AffineOn (lo hi : K) (φ : K → K) : Prop :=
  ∀ x, Between lo hi x → φ x = φ lo + (φ hi - φ lo) * (x - lo) / (hi - lo)

theorem AffineOn.mean {φ : K → K} {A : List K} {B : Bandit K} {j : K} (affine : AffineOn lo hi φ)
    (bandit : IsBandit A lo hi B) (hj : j ∈ A) : E (B j) φ = φ (mean B j) := by
  rw [affine _ (bandit.mean hj),
    (bandit j hj).affine (φ lo - (φ hi - φ lo) * lo / (hi - lo)) ((φ hi - φ lo) / (hi - lo))
      fun x hx => by rw [affine x hx]; simp only [div_eq]; grobner]
  simp only [div_eq, Symlearn.mean]; grobner

theorem mean_sure (u : K → K) (k : K) : mean (fun k => [(u k, 1)]) k = u k := by simp only [mean, E_sure]

theorem at_ends (range : hi > lo) : Between lo hi lo ∧ Between lo hi hi := by simp only [Between]; grind

/-- A mean of distributions, less today's, sums to 0. -/
theorem conserved {A : List K} {w : K → K → K} (interior : Interior A σ) (each : ∀ j ∈ A, sum A (w j) = 1) :
    ∑ i ∈ A, (∑ j ∈ A, σ j * w j i - σ i) = 0 := by
  rw [sum_sub, sum_comm, sum_congr (v := σ) fun j hj => by rw [sum_mul, each j hj]; grind]; grind

theorem without_own_flow {A : List K} (W u : K → K) (i : K) :
    ∑ k ∈ A, (if k ≠ i then W k * (u i - u k) else 0) = ∑ k ∈ A, W k * (u i - u k) := sum_congr (by grind)

namespace Alone
variable {L : K → K → K → K} {Defined : K → K → K → Prop}

/-- Validity, from the obligations that symlearn proves. -/
theorem valid (positive : ∀ i ∈ actions n, σ i > 0) (today : ∑ k ∈ actions n, σ k = 1)
    (each : ∀ i ∈ actions n, ∀ j ∈ actions n, ∀ x, Between lo hi x → Defined j x i ∧ L j x i ≥ 0)
    (total : ∀ j ∈ actions n, ∀ x, Between lo hi x → ∑ k ∈ actions n, L j x k = 1) :
    Valid (actions n) lo hi σ L Defined :=
  ⟨⟨positive, today⟩, fun j hj x hx =>
    ⟨fun i hi => (each i hi j hj x hx).1, fun i hi => (each i hi j hj x hx).2, total j hj x hx⟩⟩

/-- Conditions (3) and (4): nothing moves when all actions pay the same for sure. -/
def Still (A : List K) (lo hi : K) (σ : K → K) (L : K → K → K → K) : Prop :=
  ∀ i ∈ A, ∀ x, Between lo hi x → ∑ j ∈ A, σ j * L j x i = σ i

def Affine (A : List K) (lo hi : K) (L : K → K → K → K) : Prop := ∀ i ∈ A, ∀ j ∈ A, AffineOn lo hi fun x => L j x i

/-- The flow from j is σⱼ times the slope of the response to j's payoff, with its sign turned. -/
theorem flow_eq (range : hi > lo) (still : Still (actions n) lo hi σ L) (i : K) (inside : i ∈ actions n) (j : K)
    (hj : j ∈ actions n) : (learner (actions n) lo hi σ L).flow j i = σ j * (L j lo i - L j hi i) / (hi - lo) := by
  have split : ∀ k ∈ actions n, σ k * L k (spike j hi lo k) i =
      σ k * L k lo i + if k = j then σ j * (L j hi i - L j lo i) else 0 := by simp only [spike]; grind
  simp only [Learner.flow, learner, E_sure]
  rw [sum_congr split, sum_add, sum_ite (distinct_actions n) hj, still i inside lo (at_ends range).1]
  congr 1; grind

/-- An affine response that meets (3) and (4) moves by flows. -/
theorem byFlows (valid : Valid (actions n) lo hi σ L Defined) (range : hi > lo) (affine : Affine (actions n) lo hi L)
    (still : Still (actions n) lo hi σ L) : (learner (actions n) lo hi σ L).ByFlows where
  range := range
  distinct := distinct_actions n
  allowed _ inside k hk := .sure (inside k hk)
  sure_mean := mean_sure
  conserves B bandit := conserved (A := actions n) valid.1 fun j hj => by
    rw [← E_sum, (bandit j hj).congr fun x hx => (valid.2 j hj x hx).2.2, (bandit j hj).const]
  motion B bandit i inside := by
    rw [sum_congr fun j hj => by rw [flow_eq range still i inside j hj]]
    simp only [learner] at *
    rw [← still i inside _ (bandit.mean inside), ← sum_sub]
    refine sum_congr fun j hj => ?_
    have line := affine i inside j hj
    rw [line.mean bandit hj]
    have := line _ (bandit.mean hj); have := line _ (bandit.mean inside)
    simp only [div_eq] at *; grobner

/-- Proposition 1: a rule is unbiased just if it is affine in the payoff, and meets conditions (3) and (4). -/
theorem proposition1 (valid : Valid (actions n) lo hi σ L Defined) (range : hi > lo) :
    (learner (actions n) lo hi σ L).Unbiased ↔ Affine (actions n) lo hi L ∧ Still (actions n) lo hi σ L := by
  refine ⟨fun unbiased => ?_, fun ⟨affine, still⟩ => (byFlows valid range affine still).unbiased⟩
  have level (B : Bandit K) (x : K) (bandit : IsBandit (actions n) lo hi B) (means : ∀ k, mean B k = x) :=
    unbiased B bandit fun i _ k _ => Std.le_of_eq ((means k).trans (means i).symm)
  simp only [learner] at level
  have still : Still (actions n) lo hi σ L := fun i inside x hx => by
    have := level (fun _ => [(x, 1)]) x (fun _ _ => .sure hx) (fun _ => E_sure _) i inside
    simp only [E_sure] at this; grind
  refine ⟨fun i inside j hj x hx => ?_, still⟩
  -- Action j pays one end of the range or the other, with mean x. All the rest pay x for sure.
  have width : 0 < hi - lo := by grind
  obtain ⟨t, place⟩ : ∃ t, t = (x - lo) / (hi - lo) := ⟨_, rfl⟩
  have above : 0 ≤ t := place ▸ div_nonneg (by have := hx.1; grind) width
  have cleared : t * (hi - lo) = x - lo := place ▸ Lean.Grind.Field.div_mul_cancel (by grind)
  have below : 0 ≤ 1 - t := Classical.byContradiction fun _ => by
    have := @mul_pos K _ (t - 1) _ (by grind) width; have := hx.2; grind
  let B : Bandit K := fun k => if k = j then [(hi, t), (lo, 1 - t)] else [(x, 1)]
  have bandit : IsBandit (actions n) lo hi B := fun k _ => by
    simp only [B]; split
    · exact ⟨by simp [at_ends range, above, below], by simp only [sum]; grind⟩
    · exact .sure hx
  have moves := level B x bandit (fun k => by simp only [mean, B]; split <;> simp only [E, sum] <;> grind) i inside
  have split : ∀ k ∈ actions n, σ k * E (B k) (fun x => L k x i) =
      σ k * L k x i + if k = j then σ j * (t * L j hi i + (1 - t) * L j lo i - L j x i) else 0 := fun k _ => by
    simp only [B]; split <;> simp only [E, sum] <;> grind
  rw [sum_congr split, sum_add, sum_ite (distinct_actions n) hj, still i inside x hx] at moves
  have := (Lean.Grind.Field.of_mul_eq_zero (a := σ j) (b := t * L j hi i + (1 - t) * L j lo i - L j x i)
    (by grind)).resolve_left (Std.ne_of_lt (valid.1.1 j hj)).symm
  simp only [div_eq] at *; grobner

/-- Nothing moves when all actions are drawn like the dominant one, and a worse draw of another is no loss to it. -/
theorem favours {Better Shape} (lowers : Lowers lo hi Better Shape) (valid : Valid (actions n) lo hi σ L Defined)
    (still : Still (actions n) lo hi σ L) (shape : ∀ i ∈ actions n, ∀ j ∈ actions n, i ≠ j → Shape fun x => L j x i) :
    Favours Better (actions n) lo hi (learner (actions n) lo hi σ L).f :=
  favours_of_each fun B bandit i inside dominant => by
    have alike : ∑ j ∈ actions n, σ j * E (B i) (fun x => L j x i) = σ i := by
      rw [← sum_congr fun _ _ => E_mul, ← E_sum, (bandit i inside).congr (still i inside), (bandit i inside).const]
    have : ∑ j ∈ actions n, σ j * E (B i) (fun x => L j x i) ≤ ∑ j ∈ actions n, σ j * E (B j) fun x => L j x i :=
      sum_le fun j hj => mul_le_mul (Std.le_of_lt (valid.1.1 j hj)) <| by
        by_cases same : i = j
        · exact same ▸ Std.le_refl _
        · exact lowers _ _ _ (bandit i inside) (bandit j hj) (dominant j hj)
            (fun x hx => (valid.2 j hj x hx).2.le_one inside) (shape i inside j hj same)
    simp only [learner]; grind
end Alone

/-- The motion `M` under sure payoffs is by flows. -/
def Linear (A : List K) (lo hi : K) (M : (K → K) → K → K) : Prop :=
  ∀ i ∈ A, ∀ u : K → K, (∀ k ∈ A, Between lo hi (u k)) →
    M u i = ∑ k ∈ A, (if k ≠ i then -M (spike k hi lo) i / (hi - lo) * (u i - u k) else 0)

namespace Forgone
variable {L : K → (K → K) → K → K} {Defined : K → (K → K) → K → Prop}

/-- Validity, from the obligations that symlearn proves. -/
theorem valid (positive : ∀ i ∈ actions n, σ i > 0) (today : ∑ k ∈ actions n, σ k = 1)
    (each : ∀ i ∈ actions n, ∀ j ∈ actions n, ∀ u : K → K, (∀ k ∈ actions n, Between lo hi (u k)) →
      Defined j u i ∧ L j u i ≥ 0)
    (total : ∀ j ∈ actions n, ∀ u : K → K, (∀ k ∈ actions n, Between lo hi (u k)) → ∑ k ∈ actions n, L j u k = 1) :
    Valid (actions n) lo hi σ L Defined :=
  ⟨⟨positive, today⟩, fun j hj u hu =>
    ⟨fun i hi => (each i hi j hj u hu).1, fun i hi => (each i hi j hj u hu).2, total j hj u hu⟩⟩

/-- The flow, with the expectations over sure payoffs worked out. -/
theorem flow_eq (j i : K) : (learner (actions n) lo hi σ L).flow j i =
    -(∑ k ∈ actions n, σ k * L k (spike j hi lo) i - σ i) / (hi - lo) := by
  simp only [Learner.flow, learner, E_sure]

/-- A motion that is linear under sure payoffs stays so in expectation. -/
theorem byFlows (valid : Valid (actions n) lo hi σ L Defined) (range : hi > lo)
    (linear : Linear (actions n) lo hi fun u i => ∑ j ∈ actions n, σ j * L j u i - σ i) :
    (learner (actions n) lo hi σ L).ByFlows where
  range := range
  distinct := distinct_actions n
  allowed u inside := by simp only [learner] at *; exact .sure inside
  sure_mean _ _ := by simp only [learner, E_sure]
  conserves e allowed := by
    simp only [learner] at *
    rw [← E_sum, allowed.congr fun u hu => conserved valid.1 fun j hj => (valid.2 j hj u hu).2.2, allowed.const]
  motion e allowed i inside := by
    simp only [flow_eq]; simp only [learner] at *
    rw [allowed.congr fun u hu => (linear i inside u hu).trans (without_own_flow _ u i), E_sum]
    simp only [E_mul, E_sub]
end Forgone

namespace WithPeer
variable {L : K → K → K → K → K → K} {Defined : K → K → K → K → K → Prop}

/-- Validity, from the obligations that symlearn proves. -/
theorem valid (positive : ∀ i ∈ actions n, σ i > 0) (today : ∑ k ∈ actions n, σ k = 1)
    (each : ∀ i ∈ actions n, ∀ j ∈ actions n, ∀ k ∈ actions n, ∀ x, Between lo hi x → ∀ y, Between lo hi y →
      Defined j x k y i ∧ L j x k y i ≥ 0)
    (total : ∀ j ∈ actions n, ∀ k ∈ actions n, ∀ x, Between lo hi x → ∀ y, Between lo hi y →
      ∑ i ∈ actions n, L j x k y i = 1) : Valid (actions n) lo hi σ L Defined :=
  ⟨⟨positive, today⟩, fun j hj k hk x hx y hy => ⟨fun i hi => (each i hi j hj k hk x hx y hy).1,
    fun i hi => (each i hi j hj k hk x hx y hy).2, total j hj k hk x hx y hy⟩⟩

/-- The flow, with the expectations over sure payoffs worked out. -/
theorem flow_eq (j i : K) : (learner (actions n) lo hi σ p L).flow j i =
    -(∑ a ∈ actions n, σ a * (∑ k ∈ actions n, p k * L a (spike j hi lo a) k (spike j hi lo k) i) - σ i)
      / (hi - lo) := by
  simp only [Learner.flow, learner, E_sure]

/-- If the response is affine in each payoff, her motion is what it would be if each action paid its mean for sure. -/
theorem byFlows (valid : Valid (actions n) lo hi σ L Defined) (range : hi > lo) (shares : ∑ k ∈ actions n, p k = 1)
    (own : ∀ i ∈ actions n, ∀ j ∈ actions n, ∀ k ∈ actions n, ∀ y, Between lo hi y →
      AffineOn lo hi fun x => L j x k y i)
    (peer : ∀ i ∈ actions n, ∀ j ∈ actions n, ∀ k ∈ actions n, ∀ x, Between lo hi x →
      AffineOn lo hi fun y => L j x k y i)
    (linear : Linear (actions n) lo hi fun u i =>
      ∑ j ∈ actions n, σ j * (∑ k ∈ actions n, p k * L j (u j) k (u k) i) - σ i) :
    (learner (actions n) lo hi σ p L).ByFlows := by
  have by_means (B : Bandit K) (bandit : IsBandit (actions n) lo hi B) (i : K) (inside : i ∈ actions n) :
      (learner (actions n) lo hi σ p L).f B i =
        ∑ j ∈ actions n, σ j * (∑ k ∈ actions n, p k * L j (mean B j) k (mean B k) i) - σ i := by
    refine congrArg (· - σ i) (sum_congr fun j hj => congrArg _ (sum_congr fun k hk => congrArg _ ?_))
    rw [(bandit j hj).congr fun x hx => (peer i inside j hj k hk x hx).mean bandit hk]
    exact (own i inside j hj k hk _ (bandit.mean hk)).mean bandit hj
  refine ⟨⟨range, distinct_actions n, fun _ inside k hk => .sure (inside k hk), mean_sure, ?_⟩, ?_⟩
  · refine fun B bandit => (sum_congr (by_means B bandit)).trans (conserved valid.1 fun j hj => ?_)
    rw [sum_comm, ← shares]
    exact sum_congr fun k hk => by
      rw [sum_mul, (valid.2 j hj k hk _ (IsBandit.mean bandit hj) _ (IsBandit.mean bandit hk)).2.2]; grind
  · intro B bandit i inside
    simp only [flow_eq]
    exact (by_means B bandit i inside).trans
      ((linear i inside (mean B) fun k hk => IsBandit.mean bandit hk).trans (without_own_flow _ _ i))
end WithPeer

/-! From conditions on the flows, written as `W`, to the properties -/
section conditions
variable {Env : Type} {r : Learner K Env} {W : K → K → K}

theorem ownPositive_of (flows : r.ByFlows) (same : ∀ i ∈ r.A, ∀ j ∈ r.A, r.flow j i = W j i)
    (own : ∀ i ∈ r.A, W i i < 0) :
    r.OwnPositive := ⟨flows.unbiased, fun i hi => same i hi i hi ▸ own i hi⟩

/-- It is enough that no flow is negative, and that every two actions trade. -/
theorem crossNegative_of_pairs (flows : r.ByFlows) (same : ∀ i ∈ r.A, ∀ j ∈ r.A, r.flow j i = W j i)
    (nonneg : ∀ i ∈ r.A, ∀ j ∈ r.A, i ≠ j → W j i ≥ 0) (trades : ∀ i ∈ r.A, ∀ j ∈ r.A, i ≠ j → W j i + W i j > 0) :
    r.CrossNegative := by
  by_cases any : ∃ hub, hub ∈ r.A
  · obtain ⟨hub, inside⟩ := any
    exact flows.crossNegative_of_hub (by grind) inside fun i hi => by have := trades i hi hub inside; grind
  · exact ⟨flows.unbiased, by grind, by grind⟩

/-- Shares that sum to 1 have a positive one. -/
theorem some_in_use {A : List K} (shares : ∑ k ∈ A, p k = 1) : ∃ h ∈ A, p h > 0 := exists_pos (by grind)

/-- Likewise, if each action that the peers play trades with every other. -/
theorem crossNegative_of_peers (flows : r.ByFlows) (same : ∀ i ∈ r.A, ∀ j ∈ r.A, r.flow j i = W j i)
    (nonneg : ∀ i ∈ r.A, ∀ j ∈ r.A, i ≠ j → W j i ≥ 0) (shares : ∑ k ∈ r.A, p k = 1)
    (trades : ∀ h ∈ r.A, ∀ i ∈ r.A, i ≠ h ∧ p h > 0 → W h i + W i h > 0) : r.CrossNegative := by
  obtain ⟨hub, inside, used⟩ := some_in_use shares
  exact flows.crossNegative_of_hub (by grind) inside fun i hi => by have := trades hub inside i hi; grind
end conditions

end Symlearn
