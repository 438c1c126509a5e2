import Laws
/-! ## From ordinary notation, in which the rule and the theorems are written, to the kernel's terms

Each `spell_…` lemma is for one operation: given the spellings of its arguments, it gives that of the whole. -/
namespace Symlearn
open scoped Classical
open Lean.Grind
variable {K : Type} [OrderedField K] {a a' b b' : K} {P Q : Prop} {f g : Formula} {n : Nat}

theorem spell_whole (K : Type) [OrderedField K] (m : Nat) : (OfNat.ofNat m : K) = num K m 1 := by
  rw [num_whole, Ring.intCast_natCast, Semiring.ofNat_eq_natCast]
theorem spell_fraction (K : Type) [OrderedField K] (p q : Nat) : (OfNat.ofNat p / OfNat.ofNat q : K) = num K p q := by
  rw [num, Ring.intCast_natCast, Semiring.ofNat_eq_natCast, Semiring.ofNat_eq_natCast]
theorem spell_negative {p : Int} {q : Nat} (h : a = num K p q) : -a = num K (-p) q := by
  simp only [h, num, Ring.intCast_neg, div_eq]; grind
theorem spell_add (ha : a = a') (hb : b = b') : a + b = plus a' b' := ha ▸ hb ▸ rfl
theorem spell_mul (ha : a = a') (hb : b = b') : a * b = times a' b' := ha ▸ hb ▸ rfl
theorem spell_sub (ha : a = a') (hb : b = b') : a - b = minus a' b' := by simp [ha, hb]
theorem spell_neg (h : a = a') : -a = times (num K (-1) 1) a' := by simp only [h, times, num]; grind
theorem spell_div (ha : a = a') (hb : b = b') : a / b = times a' (inverse b') := ha ▸ hb ▸ div_eq a b
theorem spell_inverse (h : a = a') : a⁻¹ = inverse a' := h ▸ rfl
theorem spell_power (m : Nat) (h : a = a') : a ^ m = power m a' := h ▸ rfl
theorem spell_if {_ : Decidable P} (h : P ↔ f.yes) (ha : a = a') (hb : b = b') :
    (if P then a else b) = pick f a' b' := by
  simp only [pick]; grind
theorem spell_value (K : Type) [OrderedField K] {_ : Decidable P} (h : P ↔ f.yes) :
    (if P then 1 else 0) = value K f := by
  simp only [value]; grind

theorem spell_lt (ha : a = a') (hb : b = b') : a < b ↔ (compared .lt a' b').yes := by simp [ha, hb]
theorem spell_eq (ha : a = a') (hb : b = b') : a = b ↔ (compared .eq a' b').yes := by simp [ha, hb]
theorem spell_gt (ha : a = a') (hb : b = b') : a > b ↔ (compared .gt a' b').yes := by simp [ha, hb]
theorem spell_le (ha : a = a') (hb : b = b') : a ≤ b ↔ (compared .le a' b').yes := by simp [ha, hb]
theorem spell_ne (ha : a = a') (hb : b = b') : a ≠ b ↔ (compared .ne a' b').yes := by simp [ha, hb]
theorem spell_ge (ha : a = a') (hb : b = b') : a ≥ b ↔ (compared .ge a' b').yes := by simp [ha, hb]
theorem spell_is_whole (h : a = a') : Whole a ↔ (whole a').yes := h ▸ Iff.rfl
theorem spell_not (h : P ↔ f.yes) : ¬ P ↔ f.not.yes := by simp [h]
theorem spell_true : True ↔ top.yes := Iff.rfl
theorem spell_false : False ↔ top.not.yes := by simp
theorem spell_last_and (h : P ↔ f.yes) : P ↔ (both f top).yes := by simp [h]
theorem spell_last_or (h : P ↔ f.yes) : P ↔ (both f.not top).not.yes := by simp [h]
theorem spell_and (h : P ↔ f.yes) (rest : Q ↔ g.yes) : P ∧ Q ↔ (both f g).yes := by simp [h, rest]
theorem spell_or (h : P ↔ f.yes) (rest : Q ↔ g.yes) : P ∨ Q ↔ (both f.not g.not).not.yes := by simp [h, rest]; grind

variable {h h' : K → K} {R : K → Prop} {p : K → Formula}

theorem spell_sum (n : Nat) (e : ∀ k, h k = h' k) : sum (actions n) h = total n [] h' := by simp [total, funext e]
theorem spell_all (n : Nat) (e : ∀ k, R k ↔ (p k).yes) : (∀ k ∈ actions n, R k) ↔ (every n [] p).yes := by simp [e]
theorem spell_any (n : Nat) (e : ∀ k, R k ↔ (p k).yes) : (∃ k ∈ actions n, R k) ↔ (somewhere n [] p).yes := by simp [e]
theorem spell_max (n : Nat) (e : ∀ k, h k = h' k) (counts : ∀ k, R k ↔ (p k).yes) :
    maxOver (actions n) h R = maximum n [] h' p := by
  simp [maximum, funext e, funext fun k => propext (counts k)]

theorem spell_item {l l' : List K} (first : a = a') (rest : l = l') : a :: l = a' :: l' := first ▸ rest ▸ rfl

/-! Terms that differ by what the kernel settles as it reads them -/
theorem pick_first (a b : K) : pick top a b = a := by simp [pick]
theorem pick_second (a b : K) : pick top.not a b = b := by simp [pick]

/-- Two formulas that imply each other are equal. -/
theorem same_formula (there : Holds f → Holds g) (back : Holds g → Holds f) : f = g := by
  obtain ⟨yes, no, opposite⟩ := f; obtain ⟨yes', no', opposite'⟩ := g
  have same : yes ↔ yes' := ⟨fun h => (there ⟨h⟩).out, fun h => (back ⟨h⟩).out⟩
  simp [same, opposite, opposite']

/-- Joins a statement to the normal term of its spelling. -/
theorem spelled (e : P ↔ f.yes) (same : f = g) : P ↔ Holds g := by simp [e, same]
/-- Does nothing, but tells Lean which formula is meant. -/
theorem crossed (g : Formula) (e : P ↔ Holds g) : P ↔ Holds g := e
theorem same_both {f' g' : Formula} (first : f = f') (rest : g = g') : both f g = both f' g' := first ▸ rest ▸ rfl
/-- A proof of a formula proves an equal one. -/
theorem Holds.as (h : Holds f) (same : f = g) : Holds g := same ▸ h

/-- A condition whose value as a number is 1 holds. -/
theorem of_indicator {_ : Decidable P} (h : (if P then 1 else 0 : K) = 1) : P := by grind

theorem size_at_least {m : Nat} (K : Type) [OrderedField K] (h : m ≤ n) :
    Holds (compared .ge (size K n) (num K m 1)) := by
  simpa [size, Ring.intCast_natCast] using cast_le.2 h

theorem size_at_most {m : Nat} (K : Type) [OrderedField K] (h : n ≤ m) :
    Holds (compared .le (size K n) (num K m 1)) := by
  simpa [size, Ring.intCast_natCast] using cast_le.2 h

end Symlearn
