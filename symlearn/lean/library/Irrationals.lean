import Computing
import Exponentials
/-! ## Intervals around exp, log and roots

For exp: halve the argument many times, take the tangent, and square back. The others are found by bisection. -/
namespace Symlearn
variable {K : Type} [Reals K] {x : K} {r : Range}

/-- The bounds are whole multiples of 1 / scale, on which Lean's kernel is fast. -/
def scale : Nat := 2 ^ 256

/-- Squares a multiple of 1 / scale so many times, and rounds down each time. -/
def squared (m : Nat) : Nat → Nat
  | 0 => m
  | times + 1 => let half := squared m times; half * half / scale

def belowExp (q : Rat) : Rat := squared (((q / 2 ^ 100 + 1) * scale).floor.toNat) 100 / scale

theorem squared_le {m : Nat} (times : Nat) (h : (m : K) ≤ scale * exp (x / 2 ^ times)) :
    (squared m times : K) ≤ scale * exp x := by
  induction times generalizing x with
  | zero => rwa [show x / 2 ^ 0 = x by grind] at h
  | succ times ih =>
    have half := ih (x := x / 2)
      (by rwa [Lean.Grind.Field.div_div_left, show (2 : K) * 2 ^ times = 2 ^ (times + 1) by grind])
    have rounded := (cast_le (K := K)).2 (Nat.mul_div_le (squared m times * squared m times) scale)
    have nonneg : (0 : K) ≤ squared m times := Lean.Grind.OrderedRing.natCast_nonneg
    have square := Std.le_trans (mul_le_mul nonneg half)
      (Lean.Grind.OrderedRing.mul_le_mul_of_nonneg_right half (Std.le_trans nonneg half))
    simp only [Lean.Grind.Semiring.natCast_mul] at rounded
    rw [← Lean.Grind.Field.IsOrdered.mul_le_mul_iff_of_pos_left (cast_pos (q := scale) (by decide)), exp_halves x]
    exact Std.le_trans rounded (Std.le_trans square (Std.le_of_eq (by grind)))

theorem belowExp_le (q : Rat) (h : rational q ≤ x) : rational (belowExp q) ≤ exp x := by
  have positive : (0 : K) < scale := cast_pos (by decide)
  have cast (m : Nat) : (rational m : K) = m := (Lean.Grind.Field.NormNum.natCast_eq m).symm
  have start (p : Rat) (y : K) (below : rational p ≤ y) (nonneg : 0 ≤ y) : (p.floor.toNat : K) ≤ y := by
    by_cases sign : 0 ≤ p.floor
    · refine cast _ ▸ Std.le_trans (rational_le.2 ?_) below
      rw [← Rat.intCast_natCast, Int.toNat_of_nonneg sign]; exact Rat.floor_le p
    · rwa [Int.toNat_of_nonpos (by omega), Lean.Grind.Semiring.natCast_zero]
  rw [belowExp, Rat.div_def, rational_mul, rational_inv, cast, cast,
    ← Lean.Grind.Field.IsOrdered.mul_le_mul_iff_of_pos_left positive]
  refine Std.le_trans (Std.le_of_eq (by grind))
    (squared_le 100 (start ((q / 2 ^ 100 + 1) * scale) _ ?_ (Std.le_of_lt (mul_pos positive (exp_pos _)))))
  have small : (rational q : K) = 2 ^ 100 * rational (q / 2 ^ 100) := by
    rw [show (2 : K) ^ 100 = rational ((2 ^ 100 : Nat) : Rat) by rw [cast]; grind, ← rational_mul]; congr 1; grind
  rw [rational_mul, cast, Lean.Grind.CommSemiring.mul_comm, rational_add, rational_one]
  exact mul_le_mul (Std.le_of_lt positive) (Std.le_trans (by grind) (exp_tangent _))

attribute [local irreducible] belowExp

/-- The upper end comes from exp b = 1 / exp (−b). -/
def Range.exp (r : Range) : Range := r.withEnds unknown fun a b =>
  if 0 < belowExp (-b) then between (belowExp a) (belowExp (-b))⁻¹ else unknown

theorem Range.Has.exp (h : r.Has x) : r.exp.Has (Reals.exp x) :=
  h.withEnds (P := (Range.Has · (Reals.exp x))) trivial fun a b ax xb => by
    split
    next positive =>
      rw [← rational_lt (K := K), rational_zero] at positive
      have below := belowExp_le (x := -x) (-b) (by rw [rational_neg]; grind)
      refine ⟨belowExp_le a ax, ?_⟩
      rw [rational_inv, Lean.Grind.Field.eq_inv_of_mul_eq_one (exp_cancel x)]
      exact Range.inv_le_inv (mul_pos positive (exp_pos _)) below
    next => trivial

instance [h : Within x r] : Within (exp x) r.exp := ⟨h.out.exp⟩

/-- The last multiple of 2⁻⁴⁰ from −2¹⁵ on that passes a test which fails from some point on. Nothing trusts this. -/
def lastPassing (test : Rat → Bool) : Rat :=
  let at' (m : Nat) : Rat := mkRat (m - 2 ^ 55) (2 ^ 40)
  at' ((List.range 56).foldr
    (fun place found => bif test (at' (found + 2 ^ place)) then found + 2 ^ place else found) 0)

attribute [local irreducible] lastPassing

/-- Around the y at which a rising function takes a value in `r`, given intervals around that function's values. -/
def Range.inverted (around : Rat → Range) (r : Range) : Range :=
  let under (q : Rat) : Bool := r.less (around q) == some false
  let over (q : Rat) : Bool := (around q).less r == some false
  let low := lastPassing under
  let high := ([low, low + 1 / 2 ^ 38, low + 1 / 2 ^ 30, low + 1 / 2 ^ 20].find? over).getD (low + 1)
  bif under low && over high then between low high else unknown

theorem Range.Has.inverted {around : Rat → Range} {y : K} (f : K → K) (h : r.Has (f y))
    (values : ∀ q, (around q).Has (f (rational q))) (rises : ∀ z, (z < y → f z < f y) ∧ (y < z → f y < f z)) :
    (r.inverted around).Has y := by
  have ends (low high : Rat) :
      (bif r.less (around low) == some false && (around high).less r == some false then
        between low high else unknown).Has y := by
    cases passed : r.less (around low) == some false && (around high).less r == some false
    · trivial
    · simp only [Bool.and_eq_true, beq_iff_eq] at passed
      exact ⟨Std.not_lt.1 (mt (rises _).2 ((h.less (values low)).2 passed.1)),
        Std.not_lt.1 (mt (rises _).1 (((values high).less h).2 passed.2))⟩
  exact ends _ _

def Range.log (r : Range) : Range :=
  bif (exactly 0).less r == some true then r.inverted fun q => (exactly q).exp else unknown

instance [h : Within x r] : Within (log x) r.log := ⟨by
  rw [Range.log]; cases positive : (Range.exactly 0).less r == some true
  · trivial
  · have above := (Range.Has.less (x := (0 : K)) (r := .exactly 0) rational_zero.symm h.out).1 (by simpa using positive)
    exact .inverted exp ((Reals.exp_log x above).symm ▸ h.out) (fun q => .exp (r := .exactly q) rfl)
      fun _ => ⟨exp_lt _ _, exp_lt _ _⟩⟩

theorem pow_lt {y z : K} (nonneg : 0 ≤ y) (h : y < z) : ∀ m, y ^ (m + 1) < z ^ (m + 1) ∧ 0 ≤ y ^ (m + 1)
  | 0 => by grind
  | m + 1 => by
    have ⟨less, low⟩ := pow_lt nonneg h m
    have := mul_le_mul low (Std.le_of_lt h)
    have := Lean.Grind.OrderedRing.mul_lt_mul_of_pos_right less (c := z) (by grind)
    rw [Lean.Grind.Semiring.pow_succ y, Lean.Grind.Semiring.pow_succ z]
    exact ⟨by grind, mul_nonneg low nonneg⟩

def Range.root (m : Nat) (r : Range) : Range :=
  match m, (exactly 0).less r with
  | m + 1, some true => r.inverted fun q => ((exactly q).larger (exactly 0)).pow (m + 1)
  | _, some false => exactly 0
  | _, _ => unknown

instance {m : Nat} [h : Within x r] : Within (root m x) (r.root m) := ⟨by
  have zero : (Range.exactly 0).Has (0 : K) := rational_zero.symm
  have sign := zero.less h.out
  unfold Range.root; split
  next m positive =>
    have ⟨above, power⟩ := Reals.root_of_positive (m + 1) x (by omega) (sign.1 positive)
    have own : larger (root (m + 1) x) 0 = root (m + 1) x := if_pos (Std.le_of_lt above)
    refine .inverted (fun z => larger z 0 ^ (m + 1)) (by simpa only [own, power] using h.out)
      (fun q => (Range.Has.larger (r := .exactly q) rfl zero).pow _) fun z => ?_
    simp only [own]
    constructor <;> intro _ <;> apply (pow_lt _ _ m).1 <;> simp only [larger] at * <;> grind
  next other => exact (Reals.root_elsewhere _ x (Std.not_lt.1 (sign.2 other))).trans rational_zero.symm
  next => trivial⟩

end Symlearn
