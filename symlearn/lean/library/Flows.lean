import Learning
import Sums
/-! ## Flows: Propositions 3 and 4 of Börgers, Morales and Sarin, for every kind of learner -/
namespace Symlearn.Learner
open scoped Classical
variable {K : Type} [OrderedField K] {Env : Type} {r : Learner K Env} {i j : K} {e : Env}

/-- What every valid learner has: probability is conserved, and each vector of sure payoffs is an environment. -/
structure Sound (r : Learner K Env) : Prop where
  range : r.hi > r.lo
  distinct : r.A.Nodup
  allowed : ∀ u : K → K, (∀ k ∈ r.A, Between r.lo r.hi (u k)) → r.Allowed (r.sure u)
  sure_mean : ∀ u k, r.π (r.sure u) k = u k
  conserves : ∀ e, r.Allowed e → ∑ i ∈ r.A, r.f e i = 0

/-- Her motion is the sum of her flows, each times a gap between two means. -/
structure ByFlows (r : Learner K Env) : Prop extends Sound r where
  motion : ∀ e, r.Allowed e → ∀ i ∈ r.A, r.f e i = ∑ j ∈ r.A, r.flow j i * (r.π e i - r.π e j)

theorem Sound.spike (h : Sound r) (j : K) : r.Allowed (r.sure (spike j r.hi r.lo)) :=
  h.allowed _ (by have := h.range; simp only [Symlearn.spike, Between]; grind)

theorem Sound.f_spike (h : Sound r) (j i : K) :
    r.f (r.sure (Symlearn.spike j r.hi r.lo)) i = r.flow j i * (r.lo - r.hi) := by
  have : r.hi - r.lo ≠ 0 := by have := h.range; grind
  rw [flow]; grind

theorem Sound.out_of (h : Sound r) (j : K) : ∑ i ∈ r.A, r.flow j i = 0 := by
  have total := h.conserves _ (h.spike j)
  have : r.lo - r.hi ≠ 0 := by have := h.range; grind
  simp only [h.f_spike, sum_mul_right] at total
  exact (Lean.Grind.Field.of_mul_eq_zero total).resolve_right this

namespace ByFlows
variable (h : ByFlows r)
include h

theorem into (hi : i ∈ r.A) : ∑ j ∈ r.A, r.flow j i = 0 := by
  have motion := h.motion _ (h.spike i) i hi
  have split : ∀ j ∈ r.A, r.flow j i * (r.π (r.sure (spike i r.hi r.lo)) i - r.π (r.sure (spike i r.hi r.lo)) j) =
      r.flow j i * (r.hi - r.lo) + if j = i then r.flow i i * (r.lo - r.hi) else 0 := by
    simp only [h.sure_mean, spike]; grind
  rw [sum_congr split, sum_add, sum_ite h.distinct hi, sum_mul_right, h.f_spike] at motion
  have : r.hi - r.lo ≠ 0 := by have := h.range; grind
  exact (Lean.Grind.Field.of_mul_eq_zero (by grind)).resolve_right this

/-- Flows move nothing where there is no gap between the means. -/
theorem unbiased : r.Unbiased := fun e allowed equal i hi => by
  rw [h.motion e allowed i hi]
  exact sum_zero fun j hj => by rw [Std.le_antisymm (equal i hi j hj) (equal j hj i hi)]; grind

/-- The flows into each action add up to those out of it, so the gaps of any `w` cancel. -/
theorem balance (w : K → K) : ∑ i ∈ r.A, ∑ j ∈ r.A, r.flow j i * (w i - w j) = 0 := by
  have split (i j : K) : r.flow j i * (w i - w j) = r.flow j i * w i - r.flow j i * w j := by grind
  simp only [split, sum_sub]
  rw [sum_comm fun i j => r.flow j i * w j]
  simp only [sum_mul_right]
  rw [sum_zero fun i hi => by rw [h.into hi]; grind, sum_zero fun j _ => by rw [h.out_of j]; grind]; grind

/-- The gain is a quadratic form in the means. -/
theorem gain (allowed : r.Allowed e) :
    2 * r.g e = ∑ i ∈ r.A, ∑ j ∈ r.A, r.flow j i * ((r.π e i - r.π e j) * (r.π e i - r.π e j)) := by
  have split (i j : K) : r.flow j i * ((r.π e i - r.π e j) * (r.π e i - r.π e j)) =
      2 * (r.flow j i * (r.π e i - r.π e j) * r.π e i) -
        r.flow j i * (r.π e i * r.π e i - r.π e j * r.π e j) := by grind
  simp only [split, sum_sub, sum_mul, sum_mul_right]
  rw [h.balance fun k => r.π e k * r.π e k, g, sum_congr fun i hi => by rw [h.motion e allowed i hi]]; grind

/-- It is enough that some action trades with every other, in either direction. -/
theorem crossNegative_of_hub (nonneg : ∀ i ∈ r.A, ∀ j ∈ r.A, i ≠ j → r.flow j i ≥ 0) {hub : K} (inside : hub ∈ r.A)
    (trades : ∀ i ∈ r.A, i ≠ hub → r.flow hub i + r.flow i hub > 0) : r.CrossNegative := by
  refine ⟨h.unbiased, nonneg, fun C ⟨a, ha, inC⟩ ⟨b, hb, outC⟩ => Classical.byContradiction fun none => ?_⟩
  -- If nothing flows into C, then by the balance nothing flows out of it.
  have closed : ∀ i ∈ r.A, ∀ j ∈ r.A, C i → ¬ C j → r.flow j i = 0 := fun i hi j hj _ _ =>
    Std.le_antisymm (by grind) (nonneg i hi j hj (by grind))
  let w (k : K) : K := if C k then 0 else 1
  have terms : ∀ i ∈ r.A, ∀ j ∈ r.A, 0 ≤ r.flow j i * (w i - w j) := fun i hi j hj => by
    have := closed i hi j hj; have := nonneg i hi j hj
    by_cases C i <;> by_cases C j <;> simp only [w, if_true, if_false, *] <;> grind
  have stays : ∀ i ∈ r.A, ∀ j ∈ r.A, ¬ C i → C j → ¬ 0 < r.flow j i := fun i hi j hj out inside positive => by
    have := sum_pos (fun i hi => sum_nonneg (terms i hi)) hi
      (sum_pos (terms i hi) hj (by simp only [w, if_pos inside, if_neg out]; grind))
    have := h.balance w; grind
  by_cases side : C hub
  · have := trades b hb (by grind); have := closed hub inside b hb; have := stays b hb hub inside; grind
  · have := trades a ha (by grind); have := closed a ha hub inside; have := stays hub inside a ha; grind

omit h in
/-- Unless all means are equal, some positive flow leads from a worse action to a best one. -/
theorem uphill (cross : r.CrossNegative) (unequal : ¬ r.AllEqual e) :
    ∃ i ∈ r.A, ∃ j ∈ r.A, r.IsBest e i ∧ r.π e j < r.π e i ∧ 0 < r.flow j i := by
  obtain ⟨worse, inside, notBest⟩ : ∃ j ∈ r.A, ¬ r.IsBest e j := by simpa [AllEqual] using unequal
  obtain ⟨i, hi, j, hj, best, rest, flows⟩ := cross.2.2 (r.IsBest e) (exists_best _ inside) ⟨worse, inside, notBest⟩
  exact ⟨i, hi, j, hj, best, by simp only [IsBest] at best rest; grind, flows⟩

/-- Proposition 3: a cross-negative rule is absolutely expedient. -/
theorem proposition3 (cross : r.CrossNegative) : r.AbsolutelyExpedient := fun e allowed unequal => by
  obtain ⟨i, hi, j, hj, _, better, flows⟩ := uphill cross unequal
  have terms : ∀ i ∈ r.A, ∀ j ∈ r.A, 0 ≤ r.flow j i * ((r.π e i - r.π e j) * (r.π e i - r.π e j)) := fun i hi j hj => by
    by_cases same : i = j
    · exact Std.le_of_eq (by grind)
    · exact mul_nonneg (cross.2.1 i hi j hj same) (square_nonneg _)
  have := sum_pos (fun i hi => sum_nonneg (terms i hi)) hi
    (sum_pos (terms i hi) hj (mul_pos flows (square_pos (by grind))))
  rw [← h.gain allowed] at this; grind

theorem monotone (cross : r.CrossNegative) : r.Monotone := fun e allowed unequal => by
  obtain ⟨i, hi, j, hj, best, better, flows⟩ := uphill cross unequal
  have terms : ∀ i ∈ r.A, r.IsBest e i → ∀ j ∈ r.A, 0 ≤ r.flow j i * (r.π e i - r.π e j) := fun i hi best j hj => by
    by_cases same : i = j
    · exact Std.le_of_eq (by grind)
    · exact mul_nonneg (cross.2.1 i hi j hj same) (by have := best j hj; grind)
  refine sum_pos (fun k hk => ?_) hi ?_
  · split
    next best => exact h.motion e allowed k hk ▸ sum_nonneg (terms k hk best)
    next => grind
  · rw [if_pos best, h.motion e allowed i hi]
    exact sum_pos (terms i hi best) hj (mul_pos flows (by grind))

/-- If the flow from j to i is negative, i loses where it is best, j is worst, and the rest are nearly as good as i. -/
theorem nonneg_of_monotone (monotone : r.Monotone) (hi : i ∈ r.A) (hj : j ∈ r.A) (differ : i ≠ j) : r.flow j i ≥ 0 := by
  refine Classical.byContradiction fun negative => ?_
  let rest := ∑ k ∈ r.A, (if k = i ∨ k = j then 0 else r.flow k i)
  obtain ⟨ε, positive, small, loses⟩ : ∃ ε, 0 < ε ∧ ε ≤ 1 ∧ r.flow j i + ε * rest ≤ 0 := by
    by_cases enough : r.flow j i + rest ≤ 0
    · exact ⟨1, by grind⟩
    · have above : 0 < rest := by grind
      have := @div_pos K _ (r.flow j i + rest) rest (by grind) above
      have : -r.flow j i / rest + (r.flow j i + rest) / rest = 1 := by grind
      exact ⟨-r.flow j i / rest, div_pos (by grind) above, by grind, Std.le_of_eq (by grind)⟩
  have range : 0 < r.hi - r.lo := by have := h.range; grind
  have := mul_pos range positive; have := mul_le_mul (Std.le_of_lt range) small
  let u (k : K) : K := if k = i then r.hi else if k = j then r.lo else r.hi - (r.hi - r.lo) * ε
  have allowed := h.allowed u (by simp only [u, Between]; grind)
  have best (k : K) : r.IsBest (r.sure u) k ↔ k = i := by
    simp only [IsBest, h.sure_mean]
    exact ⟨fun top => by have := top i hi; simp only [u] at this; grind, by simp only [u]; grind⟩
  have gains := monotone _ allowed fun all => differ ((best j).1 (all j hj)).symm
  have split : ∀ k ∈ r.A, r.flow k i * (r.π (r.sure u) i - r.π (r.sure u) k) =
      (r.hi - r.lo) * ((if k = j then r.flow j i else 0) + ε * if k = i ∨ k = j then 0 else r.flow k i) := by
    simp only [h.sure_mean, u]; grind
  rw [sum_single h.distinct hi (by simp +contextual [best]), if_pos ((best i).2 rfl), h.motion _ allowed i hi,
    sum_congr split, sum_mul, sum_add, sum_mul, sum_ite h.distinct hj] at gains
  exact Std.not_lt.2 loses (pos_of_mul_pos range gains)

/-- Proposition 4: an unbiased rule is monotone just if it is cross-negative. -/
theorem proposition4 : r.Monotone ↔ r.CrossNegative := by
  refine ⟨fun monotone => ⟨h.unbiased, fun i hi j hj => h.nonneg_of_monotone monotone hi hj, ?_⟩, h.monotone⟩
  intro C ⟨a, ha, inC⟩ ⟨b, hb, outC⟩
  have range := h.range
  let u (k : K) : K := if C k then r.hi else r.lo
  have allowed := h.allowed u (by simp only [u, Between]; grind)
  have best (k : K) (top : r.IsBest (r.sure u) k) : C k := by
    have := top a ha; simp only [h.sure_mean, u] at this; grind
  obtain ⟨i, hi, gains⟩ := exists_pos (monotone _ allowed fun all => outC (best b (all b hb)))
  have inside := best i (by grind)
  rw [if_pos (by grind), h.motion _ allowed i hi] at gains
  obtain ⟨j, hj, flows⟩ := exists_pos gains
  simp only [h.sure_mean, u, if_pos inside] at flows
  have out : ¬ C j := by grind
  exact ⟨i, hi, j, hj, inside, out, pos_of_mul_pos (c := r.hi - r.lo) (by grind) (by rw [if_neg out] at flows; grind)⟩

end ByFlows
end Symlearn.Learner
