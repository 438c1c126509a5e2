import Protocols
import Sums
/-! ## When a protocol has positive correlation, and is Nash stationary -/
namespace Symlearn.Protocol
open scoped Classical
variable {K : Type} [OrderedField K] {A : List K} {p π : K → K} {rate : K → K → K} {Defined : K → K → Prop}

noncomputable def net (p : K → K) (rate : K → K → K) (i j : K) : K := flow p rate i j - flow p rate j i

theorem g_eq : g A p π rate = ∑ i ∈ A, ∑ j ∈ A, flow p rate i j * (π j - π i) := by
  have split (i j : K) : flow p rate i j * (π j - π i) = flow p rate i j * π j - flow p rate i j * π i := by grind
  simp only [g, f, split, ← sum_mul_right]
  rw [sum_congr fun i _ => sum_congr (v := fun j => flow p rate j i * π i - flow p rate i j * π i) (by grind)]
  simp only [sum_sub]; rw [sum_comm]

/-- Any net flow between two actions makes g positive. -/
def Climbs (A : List K) (p π : K → K) (rate : K → K → K) : Prop :=
  ∀ i ∈ A, ∀ j ∈ A, net p rate i j ≠ 0 → g A p π rate > 0

/-- Any switch makes g positive. -/
def AlwaysClimbs (A : List K) (p π : K → K) (rate : K → K → K) : Prop :=
  ∀ i ∈ A, ∀ j ∈ A, i ≠ j ∧ p i > 0 → rate i j ≠ 0 → g A p π rate > 0

theorem AlwaysClimbs.climbs (h : AlwaysClimbs A p π rate) : Climbs A p π rate := fun i hi j hj moves => by
  have := h i hi j hj; have := h j hj i hi
  simp only [net, flow] at moves; grind

/-- Each net flow is to the better action. -/
theorem climbs_by_pairs (better : ∀ i ∈ A, ∀ j ∈ A, i ≠ j → net p rate i j = 0 ∨ net p rate i j * (π j - π i) > 0) :
    Climbs A p π rate := fun i hi j hj moves => by
  have terms : ∀ i ∈ A, ∀ j ∈ A, 0 ≤ net p rate i j * (π j - π i) := fun i hi j hj => by
    by_cases same : i = j
    · exact Std.le_of_eq (by grind)
    · exact (better i hi j hj same).elim (fun _ => Std.le_of_eq (by grind)) Std.le_of_lt
  have positive := sum_pos (fun i hi => sum_nonneg (terms i hi)) hi
    (sum_pos (terms i hi) hj ((better i hi j hj (by simp only [net] at moves; grind)).resolve_left moves))
  have split (i j : K) :
      net p rate i j * (π j - π i) = flow p rate i j * (π j - π i) + flow p rate j i * (π i - π j) := by
    simp only [net]; grind
  simp only [split] at positive
  rw [sum_pairs fun i j => flow p rate i j * (π j - π i), ← g_eq] at positive; grind

/-- Each switch is to a better action. -/
theorem climbs_term_by_term (better : ∀ i ∈ A, ∀ j ∈ A, i ≠ j ∧ p i > 0 → rate i j = 0 ∨ rate i j * (π j - π i) > 0) :
    AlwaysClimbs A p π rate := fun i hi j hj used moves => by
  have positive : ∀ i ∈ A, ∀ j ∈ A, i ≠ j ∧ p i > 0 → rate i j ≠ 0 → 0 < flow p rate i j * (π j - π i) :=
    fun i hi j hj used moves => by
      rw [flow, if_pos used.2, Lean.Grind.Semiring.mul_assoc]
      exact mul_pos used.2 ((better i hi j hj used).resolve_left moves)
  have terms : ∀ i ∈ A, ∀ j ∈ A, 0 ≤ flow p rate i j * (π j - π i) := fun i hi j hj => by
    by_cases switches : (i ≠ j ∧ p i > 0) ∧ rate i j ≠ 0
    · exact Std.le_of_lt (positive i hi j hj switches.1 switches.2)
    · exact Std.le_of_eq (by simp only [flow]; grind)
  rw [g_eq]
  exact sum_pos (fun i hi => sum_nonneg (terms i hi)) hi (sum_pos (terms i hi) hj (positive i hi j hj used moves))

/-- A rate depends on its target alone, which beats the average. -/
theorem climbs_by_targets (nonneg : ∀ i ∈ A, p i ≥ 0) (shares : ∑ k ∈ A, p k = 1)
    (alike : ∀ i ∈ A, ∀ j ∈ A, ∀ k ∈ A, i ≠ j ∧ p i > 0 ∧ k ≠ j ∧ k ≠ i ∧ p k > 0 → rate i j = rate k j)
    (better : ∀ i ∈ A, ∀ j ∈ A, i ≠ j ∧ p i > 0 → rate i j = 0 ∨ rate i j * (π j - ∑ k ∈ A, p k * π k) > 0) :
    AlwaysClimbs A p π rate := fun i hi j hj used moves => by
  have into : ∀ i ∈ A, ∀ j ∈ A, i ≠ j ∧ p i > 0 →
      ∑ k ∈ A, flow p rate k j * (π j - π k) = rate i j * (π j - ∑ k ∈ A, p k * π k) := fun i hi j hj used => by
    rw [sum_congr (v := fun k => rate i j * (p k * π j - p k * π k)), sum_mul, sum_sub, sum_mul_right, shares]
    · grind
    · intro k hk
      have := alike i hi j hj k hk
      have (unused : ¬ p k > 0) : p k = 0 := Std.le_antisymm (by grind) (nonneg k hk)
      simp only [flow]; grind
  rw [g_eq, sum_comm]
  refine sum_pos (fun j hj => ?_) hj (into i hi j hj used ▸ (better i hi j hj used).resolve_left moves)
  by_cases source : ∃ i ∈ A, i ≠ j ∧ p i > 0
  · obtain ⟨i, hi, used⟩ := source
    rw [into i hi j hj used]
    exact (better i hi j hj used).elim (fun _ => Std.le_of_eq (by grind)) Std.le_of_lt
  · exact Std.le_of_eq (sum_zero (by simp only [flow]; grind)).symm

theorem Climbs.correlated (h : Climbs A p π rate) : PositiveCorrelation A p π rate := fun ⟨i, hi, moves⟩ =>
  let ⟨j, hj, flows⟩ := exists_nonzero moves
  h j hj i hi flows

theorem AlwaysClimbs.correlated (h : AlwaysClimbs A p π rate) : PositiveCorrelation A p π rate := h.climbs.correlated

/-- Away from equilibrium there are such actions: i is the worst in use, and j is a best one. -/
def WorstToBest (A : List K) (p π : K → K) (i j : K) : Prop :=
  p i > 0 ∧ π i < π j ∧ (∀ k ∈ A, π k ≤ π j) ∧ ∀ k ∈ A, p k = 0 ∨ π k ≥ π i

/-- At an equilibrium g ≤ 0, so nothing moves. Elsewhere g > 0, so something does. -/
theorem stationary (valid : Valid A p rate Defined) (nonneg : ∀ i ∈ A, p i ≥ 0)
    (correlated : PositiveCorrelation A p π rate)
    (moving : ∀ i ∈ A, ∀ j ∈ A, WorstToBest A p π i j → g A p π rate > 0) : NashStationary A p π rate := by
  constructor
  · refine fun rest a ha used b hb => Classical.byContradiction fun _ => ?_
    obtain ⟨j, hj, best⟩ := exists_best π hb
    obtain ⟨i, hi, worst⟩ := exists_best (l := A.filter (p · > 0)) (-π ·) (i := a) (by simp [ha, used])
    simp only [List.mem_filter, decide_eq_true_eq] at hi worst
    have := moving i hi.1 j hj ⟨hi.2, by have := worst a; have := best b; grind, best, fun k hk => by
      by_cases used : p k > 0
      · exact .inr (by have := worst k; grind)
      · exact .inl (Std.le_antisymm (by grind) (nonneg k hk))⟩
    rw [g, sum_zero (by grind)] at this; grind
  · refine fun nash a ha => Classical.byContradiction fun moves => Std.not_lt.2 ?_ (correlated ⟨a, ha, moves⟩)
    rw [g_eq]
    refine sum_nonpos fun i hi => sum_nonpos fun j hj => ?_
    by_cases used : i ≠ j ∧ p i > 0
    · rw [flow, if_pos used.2]
      exact Lean.Grind.OrderedRing.mul_nonpos_of_nonneg_of_nonpos
        (mul_nonneg (nonneg i hi) (valid i hi j hj used).2) (by have := nash i hi used.2 j hj; grind)
    · exact Std.le_of_eq (by simp only [flow]; grind)

/-- It is enough that the worst action in use is left for a best one. -/
theorem AlwaysClimbs.stationary (h : AlwaysClimbs A p π rate) (valid : Valid A p rate Defined)
    (nonneg : ∀ i ∈ A, p i ≥ 0)
    (leaves : ∀ i ∈ A, ∀ j ∈ A, WorstToBest A p π i j → rate i j ≠ 0) : NashStationary A p π rate :=
  Protocol.stationary valid nonneg h.climbs.correlated fun i hi j hj far =>
    h i hi j hj ⟨by have := far.2.1; grind, far.1⟩ (leaves i hi j hj far)

/-- Likewise, with a net flow between the two. -/
theorem Climbs.stationary (h : Climbs A p π rate) (valid : Valid A p rate Defined) (nonneg : ∀ i ∈ A, p i ≥ 0)
    (leaves : ∀ i ∈ A, ∀ j ∈ A, WorstToBest A p π i j → net p rate i j ≠ 0) : NashStationary A p π rate :=
  Protocol.stationary valid nonneg h.correlated fun i hi j hj far => h i hi j hj (leaves i hi j hj far)

end Symlearn.Protocol
