import Formulas
/-! ## Identities of rational functions

A term is related to a polynomial over a list of divisors. Lean's own kernel works those out, and compares them. -/
namespace Symlearn
open Lean.Grind.CommRing (Poly)

structure Ratio where
  above : Poly
  below : List Poly

noncomputable section

/-- `Poly.mul`, from the parts that Lean's kernel runs fastest. -/
def product (p q : Poly) : Poly :=
  Poly.rec (fun k => q.mulConst_k k) (fun k m _ rest => (q.mulMon_k k m).combine_k rest) p

def scaled (p : Poly) (factors : List Poly) : Poly := List.rec p (fun d _ rest => product d rest) factors

/-- The factors without one that equals `d`, if there is one. -/
def without (d : Poly) : List Poly → Option (List Poly)
  | [] => none
  | e :: rest => bif d.beq' e then some rest else (without d rest).map (e :: ·)

/-- The sum of two ratios, in which a divisor that they share is taken once. -/
def added (p : Poly) : List Poly → Poly → List Poly → Ratio
  | [], q, others => ⟨(scaled p others).combine_k q, others⟩
  | d :: rest, q, others =>
    let r := match without d others with
      | some fewer => added p rest q fewer
      | none => added p rest (product d q) others
    ⟨r.above, d :: r.below⟩

def Ratio.plus (r s : Ratio) : Ratio := added r.above r.below s.above s.below
def Ratio.times (r s : Ratio) : Ratio := ⟨product r.above s.above, r.below ++ s.below⟩
def Ratio.whole (k : Int) : Ratio := ⟨.num k, []⟩
def Ratio.power (r : Ratio) : Nat → Ratio
  | 0 => .whole 1
  | m + 1 => r.times (r.power m)
def Ratio.minus (r s : Ratio) : Ratio := r.plus ((Ratio.whole (-1)).times s)
def Ratio.equals (r s : Ratio) : Bool := (r.minus s).above.beq' (.num 0)

variable {K : Type} [OrderedField K] {atoms : Lean.RArray K} {a b : K} {r s : Ratio}

def divisor (atoms : Lean.RArray K) : List Poly → K
  | [] => 1
  | d :: rest => d.denote atoms * divisor atoms rest

structure IsRatio (atoms : Lean.RArray K) (a : K) (r : Ratio) : Prop where
  cleared : a * divisor atoms r.below = r.above.denote atoms
  nonzero : divisor atoms r.below ≠ 0

theorem denote_product (p q : Poly) : (product p q).denote atoms = p.denote atoms * q.denote atoms := by
  induction p with
  | num k => simp [product, Poly.denote_mulConst, Poly.denote]
  | add k m p ih =>
    show ((q.mulMon_k k m).combine_k (product p q)).denote atoms = _
    simp [Poly.denote_combine, Poly.denote_mulMon, Poly.denote, ih, Lean.Grind.Ring.zsmul_eq_intCast_mul]; grind

theorem denote_scaled (p : Poly) (l : List Poly) : (scaled p l).denote atoms = p.denote atoms * divisor atoms l := by
  induction l with
  | nil => simp only [scaled, divisor]; grind
  | cons d l ih =>
    show (product d (scaled p l)).denote atoms = _
    rw [denote_product, ih, divisor]; grind

theorem divisor_without {d : Poly} {l fewer : List Poly} (h : without d l = some fewer) :
    divisor atoms l = d.denote atoms * divisor atoms fewer := by
  induction l generalizing fewer with
  | nil => cases h
  | cons e l ih =>
    simp only [without, cond_eq_ite] at h
    split at h
    next same => cases Poly.beq'_eq _ _ ▸ same; cases h; rfl
    next =>
      obtain ⟨rest, found, rfl⟩ := Option.map_eq_some_iff.1 h
      rw [divisor, ih found, divisor]; grind

theorem divisor_append (l m : List Poly) : divisor atoms (l ++ m) = divisor atoms l * divisor atoms m := by
  induction l <;> simp only [List.nil_append, List.cons_append, divisor] <;> grind

theorem nonzero_mul : a * b ≠ 0 ↔ a ≠ 0 ∧ b ≠ 0 := by have := @Lean.Grind.Field.of_mul_eq_zero K _ a b; grind

namespace IsRatio

theorem plus (ha : IsRatio atoms a r) (hb : IsRatio atoms b s) : IsRatio atoms (plus a b) (r.plus s) := by
  obtain ⟨p, l⟩ := r; obtain ⟨q, others⟩ := s
  simp only [Ratio.plus, Symlearn.plus]
  induction l generalizing a b q others with
  | nil =>
    have := ha.cleared; have := hb.cleared
    exact ⟨by simp only [added, Poly.combine_k_eq_combine, Poly.denote_combine, denote_scaled, divisor] at *; grobner,
      hb.nonzero⟩
  | cons d l ih =>
    have ⟨nonzero, rest⟩ := nonzero_mul.1 ha.nonzero
    have first : IsRatio atoms (a * d.denote atoms) ⟨p, l⟩ := ⟨by rw [← ha.cleared, divisor]; grobner, rest⟩
    have raise {t : Ratio} (h : IsRatio atoms (a * d.denote atoms + b * d.denote atoms) t) :
        IsRatio atoms (a + b) ⟨t.above, d :: t.below⟩ :=
      ⟨by rw [← h.cleared, divisor]; grobner, nonzero_mul.2 ⟨nonzero, h.nonzero⟩⟩
    simp only [added]
    split
    next fewer found =>
      have split := divisor_without (atoms := atoms) found
      exact raise (ih first q fewer ⟨by rw [← hb.cleared, split]; grobner, (nonzero_mul.1 (split ▸ hb.nonzero)).2⟩)
    next => exact raise (ih first _ others ⟨by rw [denote_product, ← hb.cleared]; grobner, hb.nonzero⟩)

theorem times (ha : IsRatio atoms a r) (hb : IsRatio atoms b s) : IsRatio atoms (times a b) (r.times s) := by
  constructor <;> simp only [Ratio.times, divisor_append, denote_product, Symlearn.times]
  · rw [← ha.cleared, ← hb.cleared]; grobner
  · exact nonzero_mul.2 ⟨ha.nonzero, hb.nonzero⟩

theorem whole (atoms : Lean.RArray K) (k : Int) : IsRatio atoms (num K k 1) (.whole k) := by
  constructor <;> simp only [Ratio.whole, divisor, Poly.denote, num_whole] <;> grind

theorem minus (ha : IsRatio atoms a r) (hb : IsRatio atoms b s) : IsRatio atoms (minus a b) (r.minus s) :=
  ha.plus ((whole atoms (-1)).times hb)

theorem fraction (atoms : Lean.RArray K) (p : Int) (q : Nat) (ok : q != 0) :
    IsRatio atoms (num K p q) ⟨.num p, [.num q]⟩ := by
  have : (0 : K) < q := cast_pos (by simpa using ok)
  constructor <;> simp only [divisor, Poly.denote, num, Lean.Grind.Ring.intCast_natCast] <;> grind

theorem atom (atoms : Lean.RArray K) (k : Nat) (a : K) (h : a = atoms.get k) : IsRatio atoms a ⟨.ofVar k, []⟩ := by
  constructor <;> simp only [divisor, Poly.denote_ofVar, Lean.Grind.CommRing.Var.denote] <;> grind

theorem of_eq (e : a = b) (h : IsRatio atoms b r) : IsRatio atoms a r := e ▸ h

theorem power (m : Nat) (h : IsRatio atoms a r) : IsRatio atoms (power m a) (r.power m) := by
  induction m with
  | zero => exact .of_eq (by simp only [Symlearn.power, num_one]; grind) (.whole atoms 1)
  | succ m ih => exact .of_eq (by simp only [Symlearn.power, Symlearn.times]; grind) (h.times ih)

theorem inverse (h : IsRatio atoms a r) (nonzero : Holds (sign .ne a)) :
    IsRatio atoms (inverse a) ⟨scaled (.num 1) r.below, [r.above]⟩ := by
  have : a ≠ 0 := by simp [yes_sign] at nonzero; grind
  have := nonzero_mul.2 ⟨this, h.nonzero⟩
  constructor <;> simp only [divisor, denote_scaled, Poly.denote, Symlearn.inverse, ← h.cleared] <;> grind

theorem inverse_zero (atoms : Lean.RArray K) (zero : Holds (sign .eq a)) :
    IsRatio atoms (Symlearn.inverse a) (.whole 0) :=
  .of_eq (by simp [yes_sign] at zero; simp [Symlearn.inverse, zero, Lean.Grind.Field.inv_zero]) (.whole atoms 0)

end IsRatio

/-- Two numbers are equal if they are ratios whose difference multiplies out to 0. -/
theorem identity (ha : IsRatio atoms a r) (hb : IsRatio atoms b s) (ok : r.equals s) : a = b := by
  have gap := ha.minus hb
  have cleared := gap.cleared
  rw [show (r.minus s).above = .num 0 by simpa [Ratio.equals] using ok] at cleared
  have : minus a b = 0 := Classical.byContradiction fun h =>
    nonzero_mul.2 ⟨h, gap.nonzero⟩ (cleared.trans Lean.Grind.Ring.intCast_zero)
  rw [minus_eq] at this; grind

end
end Symlearn
