import Sums
/-! ## The terms and formulas of symlearn's kernel, and its rules of logic and of signs -/
namespace Symlearn

structure Signs where (negative zero positive : Bool)

namespace Signs
abbrev none : Signs := ⟨false, false, false⟩
abbrev lt : Signs := ⟨true, false, false⟩
abbrev eq : Signs := ⟨false, true, false⟩
abbrev gt : Signs := ⟨false, false, true⟩
abbrev le : Signs := ⟨true, true, false⟩
abbrev ne : Signs := ⟨true, false, true⟩
abbrev ge : Signs := ⟨false, true, true⟩
abbrev any : Signs := ⟨true, true, true⟩
variable (s t : Signs)
def others : Signs := ⟨!s.negative, !s.zero, !s.positive⟩
def within : Bool := (!s.negative || t.negative) && (!s.zero || t.zero) && (!s.positive || t.positive)
def meet : Signs := ⟨s.negative && t.negative, s.zero && t.zero, s.positive && t.positive⟩
def exist : Bool := s.negative || s.zero || s.positive
def plus : Signs :=
  ⟨s.negative && t.exist || t.negative && s.exist,
   s.zero && t.zero || s.negative && t.positive || s.positive && t.negative,
   s.positive && t.exist || t.positive && s.exist⟩
def times : Signs :=
  ⟨s.negative && t.positive || s.positive && t.negative,
   s.zero && t.exist || t.zero && s.exist,
   s.negative && t.negative || s.positive && t.positive⟩
def raised : Nat → Signs
  | 0 => ⟨false, false, s.exist⟩
  | 1 => s
  | m + 2 => times (raised m) ⟨false, s.zero, s.negative || s.positive⟩
def ofInt : Int → Signs
  | 0 => eq
  | .ofNat (_ + 1) => gt
  | .negSucc _ => lt
end Signs

/-- A statement together with its denial. So to negate twice gives the formula back by definition, as in the kernel. -/
structure Formula where
  yes : Prop
  no : Prop
  opposite : no ↔ ¬ yes

structure Holds (f : Formula) : Prop where out : f.yes

def Formula.not (f : Formula) : Formula := ⟨f.no, f.yes, by have := f.opposite; grind⟩
def atom (p : Prop) : Formula := ⟨p, ¬ p, Iff.rfl⟩
def top : Formula := atom True
def both (f g : Formula) : Formula := atom (f.yes ∧ g.yes)

noncomputable section
open scoped Classical
variable {K : Type} [OrderedField K]

def num (K : Type) [OrderedField K] (p : Int) (q : Nat) : K := (p : K) / (q : K)
def zero (K : Type) [OrderedField K] : K := num K 0 1
def one (K : Type) [OrderedField K] : K := num K 1 1
def minusOne (K : Type) [OrderedField K] : K := num K (-1) 1
def size (K : Type) [OrderedField K] (n : Nat) : K := n
def plus (a b : K) : K := a + b
def times (a b : K) : K := a * b
def inverse (a : K) : K := a⁻¹
def power (m : Nat) (a : K) : K := a ^ m
def pick (f : Formula) (a b : K) : K := if f.yes then a else b
/-- A formula as a number. -/
def value (K : Type) [OrderedField K] (f : Formula) : K := if f.yes then 1 else 0
/-- A number as a formula. -/
def truthy (a : K) : Formula := atom (a ≠ 0)
def whole (a : K) : Formula := atom (Whole a)

def Has (s : Signs) (a : K) : Prop := (a < 0 ∧ s.negative) ∨ (a = 0 ∧ s.zero) ∨ (0 < a ∧ s.positive)
def sign (s : Signs) (a : K) : Formula := ⟨Has s a, Has s.others a, by simp only [Has, Signs.others]; grind⟩

def among (n : Nat) (excluded : List K) : List K := (actions n).filter fun k => k ∉ excluded
/-- A sum over the actions, less the excluded ones. -/
def total (n : Nat) (excluded : List K) (h : K → K) : K := sum (among n excluded) h
def every (n : Nat) (excluded : List K) (p : K → Formula) : Formula := atom (∀ k ∈ among n excluded, (p k).yes)
def maximum (n : Nat) (excluded : List K) (h : K → K) (p : K → Formula) : K :=
  maxOver (among n excluded) h fun k => (p k).yes

/-- A member that satisfies the formula; or else any member; or else 0. -/
def chosen (n : Nat) (excluded : List K) (p : K → Formula) : K :=
  if h : ∃ k ∈ among n excluded, (p k).yes then h.choose else (among n excluded).headD 0

def minus (a b : K) : K := plus a (times (num K (-1) 1) b)
def compared (s : Signs) (a b : K) : Formula := sign s (minus a b)

variable {f g : Formula} {s t : Signs} {a b : K}

@[simp] theorem holds_iff : Holds f ↔ f.yes := ⟨Holds.out, Holds.mk⟩
@[simp] theorem yes_not : f.not.yes ↔ ¬ f.yes := f.opposite
@[simp] theorem yes_atom {p : Prop} : (atom p).yes ↔ p := Iff.rfl
@[simp] theorem yes_top : top.yes ↔ True := Iff.rfl
@[simp] theorem yes_both : (both f g).yes ↔ f.yes ∧ g.yes := Iff.rfl
@[simp low] theorem num_whole (p : Int) : num K p 1 = p := by simp only [num]; grind
@[simp] theorem num_zero : num K 0 1 = 0 := by simp only [num]; grind
@[simp] theorem num_one : num K 1 1 = 1 := by simp only [num]; grind
@[simp] theorem minus_eq : minus a b = a - b := by simp only [minus, plus, times, num]; grind
theorem yes_sign : (sign s a).yes ↔ (a < 0 ∧ s.negative) ∨ (a = 0 ∧ s.zero) ∨ (0 < a ∧ s.positive) := Iff.rfl
theorem yes_compared : (compared s a b).yes ↔ (a < b ∧ s.negative) ∨ (a = b ∧ s.zero) ∨ (b < a ∧ s.positive) := by
  simp only [compared, yes_sign, minus_eq]; grind
@[simp] theorem yes_lt : (compared .lt a b).yes ↔ a < b := by simp [yes_compared]
@[simp] theorem yes_eq : (compared .eq a b).yes ↔ a = b := by simp [yes_compared]
@[simp] theorem yes_gt : (compared .gt a b).yes ↔ b < a := by simp [yes_compared]
@[simp] theorem yes_le : (compared .le a b).yes ↔ a ≤ b := by simp [yes_compared]; grind
@[simp] theorem yes_ne : (compared .ne a b).yes ↔ a ≠ b := by simp [yes_compared]; grind
@[simp] theorem yes_ge : (compared .ge a b).yes ↔ b ≤ a := by simp [yes_compared]; grind

/-! Logic -/
/-- Does nothing, but tells Lean which formula is proved. -/
theorem step (f : Formula) (h : Holds f) : Holds f := h
theorem Holds.top : Holds top := ⟨trivial⟩
theorem Holds.and (hf : Holds f) (hg : Holds g) : Holds (both f g) := ⟨hf.out, hg.out⟩
theorem Holds.left (h : Holds (both f g)) : Holds f := ⟨h.out.1⟩
theorem Holds.right (h : Holds (both f g)) : Holds g := ⟨h.out.2⟩
/-- A formula and its negation do not both hold. -/
theorem clash (f : Formula) (h : Holds f) (denial : Holds f.not) : False := by simp_all
theorem by_denial (f : Formula) (h : Holds f.not → False) : Holds f := by simp_all
theorem denied (h : Holds f → False) : Holds f.not := by simp_all
/-- If f and g do not both hold, and f does, then g does not. -/
theorem Holds.past (h : Holds (both f g).not) (hf : Holds f) : Holds g.not := by simp_all
/-- Likewise, where g is the one that holds. -/
theorem Holds.before (h : Holds (both f g).not) (hg : Holds g) : Holds f.not := by simp_all

/-! Signs. The last premise of each is settled by `rfl`. -/
theorem any_sign (a : K) : Holds (sign .any a) := by simp [yes_sign]; grind

/-- A number with one of the signs `s` has one of any larger set. -/
theorem Holds.weaken (h : Holds (sign s a)) (t : Signs) (ok : s.within t) : Holds (sign t a) := by
  simp only [holds_iff, yes_sign, Signs.within] at *; grind

/-- What two facts about the sign of one number say together. -/
theorem sign_meet (r : Signs) (h : Holds (sign s a)) (h' : Holds (sign t a)) (ok : (s.meet t).within r) :
    Holds (sign r a) :=
  Holds.weaken (by simp only [holds_iff, yes_sign, Signs.meet] at *; grind) r ok

theorem sign_plus (r : Signs) (ha : Holds (sign s a)) (hb : Holds (sign t b)) (ok : (s.plus t).within r) :
    Holds (sign r (plus a b)) := by
  refine Holds.weaken ⟨?_⟩ r ok
  rcases ha.out with ⟨_, h⟩ | ⟨_, h⟩ | ⟨_, h⟩ <;> rcases hb.out with ⟨_, h'⟩ | ⟨_, h'⟩ | ⟨_, h'⟩ <;>
    simp [yes_sign, Signs.plus, Signs.exist, plus, h, h'] <;> grind

theorem Holds.times (ha : Holds (sign s a)) (hb : Holds (sign t b)) : Holds (sign (s.times t) (a * b)) := by
  have := @mul_pos K _ a b; have := @mul_pos K _ (-a) b; have := @mul_pos K _ a (-b); have := @mul_pos K _ (-a) (-b)
  rcases ha.out with ⟨_, h⟩ | ⟨_, h⟩ | ⟨_, h⟩ <;> rcases hb.out with ⟨_, h'⟩ | ⟨_, h'⟩ | ⟨_, h'⟩ <;>
    simp [yes_sign, Signs.times, Signs.exist, h, h'] <;> grind

theorem sign_times (r : Signs) (ha : Holds (sign s a)) (hb : Holds (sign t b)) (ok : (s.times t).within r) :
    Holds (sign r (times a b)) := (ha.times hb).weaken r ok

theorem Holds.raised (h : Holds (sign s a)) : ∀ m, Holds (sign (s.raised m) (a ^ m))
  | 0 => by simp only [holds_iff, yes_sign, Signs.raised, Signs.exist] at *; grind
  | 1 => by rwa [show a ^ 1 = a by grind]
  | m + 2 => by
    rw [show a ^ (m + 2) = a ^ m * (a * a) by grind]
    refine (h.raised m).times ?_
    have := @square_pos K _ a
    simp only [holds_iff, yes_sign] at *; grind

theorem sign_power (r : Signs) (m : Nat) (h : Holds (sign s a)) (ok : (s.raised m).within r) :
    Holds (sign r (power m a)) := (h.raised m).weaken r ok

theorem sign_inverse (h : Holds (sign s a)) : Holds (sign s (inverse a)) := by
  simpa only [holds_iff, yes_sign, inverse, Lean.Grind.Field.IsOrdered.inv_pos_iff,
    Lean.Grind.Field.IsOrdered.inv_neg_iff, Lean.Grind.Field.inv_eq_zero_iff] using h

theorem cast_pos {q : Nat} (h : q ≠ 0) : (0 : K) < q := Lean.Grind.OrderedRing.pos_natCast_of_pos q (by grind)

theorem sign_num (K : Type) [OrderedField K] (p : Int) (q : Nat) (ok : q != 0) :
    Holds (sign (.ofInt p) (num K p q)) := by
  have below : (0 : K) < q := cast_pos (by simpa using ok)
  match p with
  | 0 => simp [yes_sign, Signs.ofInt, num, div_eq]; grind
  | .ofNat (m + 1) =>
    exact ⟨.inr (.inr ⟨div_pos (Lean.Grind.OrderedRing.pos_intCast_of_pos _ (by simp)) below, rfl⟩)⟩
  | .negSucc m =>
    have above := Lean.Grind.OrderedRing.neg_intCast_of_neg (R := K) (.negSucc m) (Int.negSucc_lt_zero m)
    rw [num, div_eq]
    exact ⟨.inl ⟨Lean.Grind.OrderedRing.mul_neg_of_neg_of_pos above (inv_pos below), rfl⟩⟩

theorem sign_of_eq (e : a = b) (h : Holds (sign s b)) : Holds (sign s a) := e ▸ h
theorem whole_of_eq (e : a = b) (h : Holds (whole b)) : Holds (whole a) := e ▸ h
theorem not_whole_of_eq (e : a = b) (h : Holds (whole b).not) : Holds (whole a).not := e ▸ h
theorem whole_num (K : Type) [OrderedField K] (p : Int) : Holds (whole (num K p 1)) := ⟨p, num_whole p⟩

theorem not_whole_num (K : Type) [OrderedField K] (p : Int) (q : Nat) (ok : q != 0 && p % q != 0) :
    Holds (whole (num K p q)).not := by
  simp only [Bool.and_eq_true, bne_iff_ne] at ok
  refine denied fun ⟨z, h⟩ => ok.2 ?_
  have below : (0 : K) < q := cast_pos ok.1
  have same : (p : K) = ((z * q : Int) : K) := by
    rw [Lean.Grind.Ring.intCast_mul, Lean.Grind.Ring.intCast_natCast, ← h, num]; grind
  have up := Lean.Grind.OrderedRing.le_of_intCast_le_intCast _ _ (Std.le_of_eq same)
  have down := Lean.Grind.OrderedRing.le_of_intCast_le_intCast _ _ (Std.le_of_eq same.symm)
  simp [Int.le_antisymm up down]

theorem Holds.equal (h : Holds (compared .eq a b)) : a = b := by simpa using h
theorem equal_of_eq (h : a = b) : Holds (compared .eq a b) := by simpa using h

end
end Symlearn
