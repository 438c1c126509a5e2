import Sums
/-! ## Arithmetic on intervals with rational ends, which Lean's kernel runs to check a counterexample -/
namespace Symlearn
open Lean.Grind Lean.Grind.Field

variable {K : Type} [OrderedField K] {x y : K} {p q : Rat}

def rational (q : Rat) : K := NormNum.ofRat q

theorem rational_add : (rational (p + q) : K) = rational p + rational q := NormNum.ofRat_add p q
theorem rational_sub : (rational (p - q) : K) = rational p - rational q := NormNum.ofRat_sub p q
theorem rational_mul : (rational (p * q) : K) = rational p * rational q := NormNum.ofRat_mul p q
theorem rational_neg : (rational (-p) : K) = -rational p := NormNum.ofRat_neg p
theorem rational_inv : (rational p⁻¹ : K) = (rational p)⁻¹ := NormNum.ofRat_inv p
theorem rational_nat (m : Nat) : (rational m : K) = OfNat.ofNat m := (NormNum.ofNat_eq m).symm
theorem rational_zero : (rational 0 : K) = 0 := rational_nat 0
theorem rational_one : (rational 1 : K) = 1 := rational_nat 1

theorem rational_lt_of (h : p < q) : (rational p : K) < rational q := by
  have above : 0 < (q - p).num := by have := @Rat.num_nonneg (q - p); have := @Rat.num_eq_zero (q - p); grind
  have : (0 : K) < rational (q - p) :=
    div_pos (OrderedRing.pos_intCast_of_pos _ above) (OrderedRing.pos_natCast_of_pos _ (q - p).den_pos)
  rw [rational_sub] at this; grind

theorem rational_le : (rational p : K) ≤ rational q ↔ p ≤ q := by
  have := @rational_lt_of K _ p q; have := @rational_lt_of K _ q p; have := Std.lt_trichotomy p q; grind
theorem rational_lt : (rational p : K) < rational q ↔ p < q := by have := @rational_le K _ q p; grind
theorem rational_eq : (rational p : K) = rational q ↔ p = q :=
  ⟨fun h => Std.le_antisymm (rational_le.1 (Std.le_of_eq h)) (rational_le.1 (Std.le_of_eq h.symm)), congrArg _⟩

/-- What is known of a number. -/
inductive Range where
  | exactly (q : Rat)
  | between (low high : Rat)
  | unknown

def Range.Has : Range → K → Prop
  | exactly q, x => x = rational q
  | between low high, x => rational low ≤ x ∧ x ≤ rational high
  | unknown, _ => True

namespace Range
variable {r s : Range}

/-- Goes on with the two ends, if there are any. -/
def withEnds {α : Type} (r : Range) (otherwise : α) (next : Rat → Rat → α) : α :=
  match r with
  | exactly q => next q q
  | between low high => next low high
  | unknown => otherwise

theorem Has.withEnds {α : Type} {P : α → Prop} {otherwise : α} {next : Rat → Rat → α}
    (h : r.Has x) (unknown : P otherwise)
    (known : ∀ a b, rational a ≤ x → x ≤ rational b → P (next a b)) : P (r.withEnds otherwise next) :=
  match r, h with
  | exactly q, h => known q q (Std.le_of_eq h.symm) (Std.le_of_eq h)
  | between a b, h => known a b h.1 h.2
  | .unknown, _ => unknown

def lift (exact : Rat → Rat → Rat) (ends : Rat → Rat → Rat → Rat → Range) : Range → Range → Range
  | exactly p, exactly q => exactly (exact p q)
  | r, s => r.withEnds unknown fun a b => s.withEnds unknown (ends a b)

theorem Has.lift {exact ends} (op : K → K → K) (hx : r.Has x) (hy : s.Has y)
    (at_points : ∀ p q, op (rational p) (rational q) = rational (exact p q))
    (inside : ∀ a b c d, rational a ≤ x → x ≤ rational b → rational c ≤ y → y ≤ rational d →
      (ends a b c d : Range).Has (op x y)) :
    (lift exact ends r s).Has (op x y) := by
  unfold Range.lift; split
  · cases hx; cases hy; exact at_points _ _
  · exact hx.withEnds (P := (Has · (op x y))) trivial fun a b _ _ =>
      hy.withEnds (P := (Has · (op x y))) trivial fun c d _ _ => by grind

def add := lift (· + ·) fun a b c d => between (a + c) (b + d)
def larger := lift max fun a b c d => between (max a c) (max b d)
def mul := lift (· * ·) fun a b c d =>
  between (min (min (a * c) (a * d)) (min (b * c) (b * d))) (max (max (a * c) (a * d)) (max (b * c) (b * d)))

def inv : Range → Range
  | exactly q => exactly q⁻¹
  | between a b => if 0 < a ∨ b < 0 then between b⁻¹ a⁻¹ else unknown
  | unknown => unknown

def pow (r : Range) : Nat → Range
  | 0 => exactly 1
  | m + 1 => (r.pow m).mul r

def hull (r s : Range) : Range :=
  r.withEnds unknown fun a b => s.withEnds unknown fun c d => between (min a c) (max b d)

/-- Whether the first is the less, if that can be told. -/
def less (r s : Range) : Option Bool :=
  r.withEnds none fun a b => s.withEnds none fun c d => if b < c then some true else if d ≤ a then some false else none

theorem min_le (h : (rational p : K) ≤ x ∨ (rational q : K) ≤ x) : rational (min p q) ≤ x := by
  have := @rational_le K _ p q; grind
theorem le_max (h : x ≤ rational p ∨ x ≤ rational q) : x ≤ rational (max p q) := by
  have := @rational_le K _ p q; grind

theorem Has.add (hx : r.Has x) (hy : s.Has y) : (r.add s).Has (x + y) :=
  hx.lift (· + ·) hy (by simp [rational_add]) (by simp only [Has, rational_add]; grind)

theorem Has.larger (hx : r.Has x) (hy : s.Has y) : (r.larger s).Has (Symlearn.larger x y) :=
  hx.lift Symlearn.larger hy (by simp only [Symlearn.larger, ge_iff_le, rational_le]; grind) fun a b c d _ _ _ _ =>
    ⟨by simp only [Symlearn.larger]; grind, le_max (by simp only [Symlearn.larger]; grind)⟩

theorem Has.mul (hx : r.Has x) (hy : s.Has y) : (r.mul s).Has (x * y) :=
  hx.lift (· * ·) hy (by simp [rational_mul]) fun a b c d ax xb cy yd => by
    have ends {u v w : K} (t : K) (low : u ≤ v) (high : v ≤ w) :
        (t * u ≤ t * v ∧ t * v ≤ t * w) ∨ (t * w ≤ t * v ∧ t * v ≤ t * u) :=
      (Std.le_total (a := 0) (b := t)).imp (fun h => ⟨mul_le_mul h low, mul_le_mul h high⟩)
        fun h => ⟨OrderedRing.mul_le_mul_of_nonpos_left high h, OrderedRing.mul_le_mul_of_nonpos_left low h⟩
    have first := ends y ax xb; have := ends (rational a) cy yd; have := ends (rational b) cy yd
    simp only [CommSemiring.mul_comm y] at first
    constructor
    · exact min_le (first.imp (fun _ => min_le (by simp only [rational_mul]; grind))
        fun _ => min_le (by simp only [rational_mul]; grind))
    · exact le_max (first.symm.imp (fun _ => le_max (by simp only [rational_mul]; grind))
        fun _ => le_max (by simp only [rational_mul]; grind))

theorem inv_le_inv (positive : 0 < x * y) (h : x ≤ y) : y⁻¹ ≤ x⁻¹ := by
  have : x ≠ 0 ∧ y ≠ 0 := by constructor <;> intro zero <;> rw [zero] at positive <;> grind
  have gap := @div_nonneg K _ (y - x) _ (by grind) positive
  rw [show (y - x) / (x * y) = x⁻¹ - y⁻¹ by grind] at gap; grind

theorem Has.inv (h : r.Has x) : r.inv.Has x⁻¹ := by
  unfold Range.inv; split
  · cases h; exact rational_inv.symm
  next a b =>
    split
    next side =>
      simp only [← rational_lt (K := K), rational_zero] at side
      simp only [Has, rational_inv] at h ⊢
      exact ⟨inv_le_inv (OrderedRing.mul_pos_iff.2 (by grind)) h.2,
        inv_le_inv (OrderedRing.mul_pos_iff.2 (by grind)) h.1⟩
    next => trivial
  · trivial

theorem Has.pow (h : r.Has x) : ∀ m, (r.pow m).Has (x ^ m)
  | 0 => (Semiring.pow_zero x).trans rational_one.symm
  | m + 1 => Semiring.pow_succ x m ▸ (h.pow m).mul h

theorem Has.hull (hx : r.Has x) (hy : s.Has y) : (r.hull s).Has x ∧ (r.hull s).Has y :=
  hx.withEnds (P := fun t : Range => t.Has x ∧ t.Has y) ⟨trivial, trivial⟩ fun _ _ ax xb =>
    hy.withEnds (P := fun t : Range => t.Has x ∧ t.Has y) ⟨trivial, trivial⟩ fun _ _ cy yd =>
      ⟨⟨min_le (.inl ax), le_max (.inl xb)⟩, min_le (.inr cy), le_max (.inr yd)⟩

/-- An answer is right, if there is one. -/
def _root_.Symlearn.Tells (answer : Option Bool) (P : Prop) : Prop :=
  (answer = some true → P) ∧ (answer = some false → ¬ P)

theorem Has.less (hx : r.Has x) (hy : s.Has y) : Tells (r.less s) (x < y) :=
  hx.withEnds (P := (Tells · (x < y))) (by simp [Tells]) fun a b _ _ =>
    hy.withEnds (P := (Tells · (x < y))) (by simp [Tells]) fun c d _ _ => by
      have := @rational_lt K _ b c; have := @rational_le K _ d a
      simp only [Tells]; grind

end Range
end Symlearn
