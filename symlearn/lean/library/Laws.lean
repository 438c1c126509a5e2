import Formulas
/-! ## The kernel's laws of choices and of loops, each in the form in which the kernel states it -/
namespace Symlearn
noncomputable section
open scoped Classical
open Lean.Grind
variable {K : Type} [OrderedField K]

@[simp] def pair (f g : Formula) : Formula := both f (both g top)
@[simp] def either (f g : Formula) : Formula := (pair f.not g.not).not
@[simp] def given (f g : Formula) : Formula := (pair f g.not).not
@[simp] def givenTwo (f g h : Formula) : Formula := (both f (pair g h.not)).not
@[simp] def same (f g : Formula) : Formula := pair (given f g) (given g f)
@[simp] def equal (a b : K) : Formula := compared .eq a b

def differs (k : K) : List K → Formula
  | [] => top
  | a :: rest => both (compared .ne k a) (differs k rest)

def member (n : Nat) (excluded : List K) (k : K) : Formula :=
  both (both (whole k) (pair (compared .ge k (num K 1 1)) (compared .le k (size K n)))) (differs k excluded)

def somewhere (n : Nat) (excluded : List K) (p : K → Formula) : Formula := (every n excluded fun k => (p k).not).not

def count (n : Nat) (excluded : List K) : K := total n excluded fun _ => num K 1 1

variable (n : Nat) (ex : List K) (h h' : K → K) (p p' : K → Formula) (f : Formula) (a b k : K)

theorem mem_actions : k ∈ actions n ↔ Whole k ∧ 1 ≤ k ∧ k ≤ n := by
  have one : ((1 : Nat) : K) = 1 := Semiring.natCast_one
  simp only [actions, List.mem_map, List.mem_range]
  constructor
  · rintro ⟨j, less, rfl⟩
    exact ⟨⟨(j + 1 : Nat), (Ring.intCast_natCast _).symm⟩, one ▸ cast_le.2 (by grind), cast_le.2 less⟩
  · rintro ⟨⟨z, rfl⟩, low, high⟩
    have := OrderedRing.le_of_intCast_le_intCast (R := K) 1 z (by rwa [Ring.intCast_one])
    have := OrderedRing.le_of_intCast_le_intCast (R := K) z n (by rwa [Ring.intCast_natCast])
    exact ⟨z.toNat - 1, by grind, by rw [← Ring.intCast_natCast]; congr 1; grind⟩

theorem mem_among : k ∈ among n ex ↔ k ∈ actions n ∧ k ∉ ex := by simp [among]
@[simp] theorem among_nil : among n ([] : List K) = actions n := by simp [among]
@[simp] theorem yes_every : (every n ex p).yes ↔ ∀ k ∈ among n ex, (p k).yes := Iff.rfl
@[simp] theorem yes_somewhere : (somewhere n ex p).yes ↔ ∃ k ∈ among n ex, (p k).yes := by simp [somewhere]
@[simp] theorem yes_member : (member n ex k).yes ↔ k ∈ among n ex := by
  have : (differs k ex).yes ↔ k ∉ ex := by induction ex <;> simp [differs, *]
  simp [member, mem_among, mem_actions, this, whole, size]

/-- An action is a member, in the kernel's sense: a whole number from 1 to n. -/
theorem is_member {n : Nat} {k : K} (h : k ∈ actions n) : Holds (member n [] k) := by simpa using h

theorem count_eq_zero : count n ex = 0 ↔ among n ex = [] := by
  simp only [count, total, num_one]
  cases among n ex with
  | nil => simp [sum]
  | cons k l => have := @sum_nonneg K _ K l fun _ => 1; simp only [sum]; grind

/-! Choices, equals, and whole numbers -/
theorem branches_if : Holds (pair (given f (equal (pick f a b) a)) (given f.not (equal (pick f a b) b))) := by
  simp [pick]; grind
theorem branches_larger :
    Holds (pair (given (compared .ge a b) (equal (larger a b) a))
      (given (compared .le a b) (equal (larger a b) b))) := by
  simp [larger]; grind
theorem branches_inverse : Holds (both (given (equal a (num K 0 1)) (equal (inverse a) (num K 0 1))) top) := by
  simp [inverse, Field.inv_eq_zero_iff]
theorem branches_named : Holds (both (given top (equal a a)) top) := by simp

/-- The entry of a list at a known place. -/
theorem item (items : List K) (m : Nat) (found : items[m]? = some a) :
    Holds (given (equal k (num K (m + 1 : Nat) 1)) (equal (entry k items) a)) := by
  suffices nth 0 ((m + 1 : Nat) : K) items = a by
    simp only [num_whole, Ring.intCast_natCast]; simp [entry]; grind
  induction items generalizing m with
  | nil => cases found
  | cons first rest ih =>
    cases m with
    | zero => simp at found; simp [nth, found, Semiring.natCast_one]
    | succ m =>
      have := @cast_pos K _ (m + 1) (by grind)
      rw [nth, Semiring.natCast_add, Semiring.natCast_one, if_neg (by grind), ← ih m found]; congr 1; grind

theorem congruence_number :
    Holds (given (equal a b) (pair (equal (h a) (h b)) (given (truthy (h a)) (truthy (h b))))) := by
  by_cases e : a = b <;> simp [e]
theorem congruence_formula :
    Holds (given (equal a b) (pair (equal (value K (p a)) (value K (p b))) (given (p a) (p b)))) := by
  by_cases e : a = b <;> simp [e]

theorem whole_size (K : Type) [OrderedField K] (n : Nat) : Holds (whole (size K n)) :=
  ⟨n, (Ring.intCast_natCast n).symm⟩
theorem whole_plus {a b : K} : Holds (whole a) → Holds (whole b) → Holds (whole (plus a b))
  | ⟨y, hy⟩, ⟨z, hz⟩ => ⟨y + z, by rw [Ring.intCast_add, hy, hz, plus]⟩
theorem whole_times {a b : K} : Holds (whole a) → Holds (whole b) → Holds (whole (times a b))
  | ⟨y, hy⟩, ⟨z, hz⟩ => ⟨y * z, by rw [Ring.intCast_mul, hy, hz, times]⟩
theorem whole_power {a : K} (m : Nat) : Holds (whole a) → Holds (whole (power m a))
  | ⟨z, hz⟩ => ⟨z ^ m, by rw [Ring.intCast_pow, hz, power]⟩
/-- No whole number lies between 0 and 1. -/
theorem whole_numbers {a : K} (h : Holds (whole a)) :
    Holds (pair (whole a) (either (compared .le a (num K 0 1)) (compared .ge a (num K 1 1)))) := by
  refine h.and (.and ?_ .top)
  obtain ⟨z, rfl⟩ := h
  have := OrderedRing.nonpos_intCast_of_nonpos (R := K) z
  have := OrderedRing.nonneg_intCast_of_nonneg (R := K) (z - 1)
  rw [Ring.intCast_sub, Ring.intCast_one] at this
  simp; grind

/-! Loops -/
/-- There are n actions. -/
theorem total_weight (K : Type) [OrderedField K] (n : Nat) : Holds (equal (count n ([] : List K)) (size K n)) := by
  have (l : List K) : ∑ _k ∈ l, (1 : K) = (l.length : K) := by
    induction l <;> simp only [sum, List.length, Semiring.natCast_zero, Semiring.natCast_add, *] <;> grind
  simp [count, total, this, actions, size]

/-- What holds of every member holds of this one. -/
theorem specialise : Holds (givenTwo (every n ex p) (member n ex k) (p k)) := by simp; grind

/-- What is proved of an arbitrary member holds of every one. -/
theorem generalise (premise : ∀ k, Holds (member n ex k) → Holds (p k)) : Holds (every n ex p) := by simpa using premise

/-- If some member satisfies the formula, the chosen one does. -/
theorem witness : Holds (pair
    (given (somewhere n ex p) (pair (member n ex (chosen n ex p)) (p (chosen n ex p))))
    (given (compared .ne (count n ex) (num K 0 1)) (member n ex (chosen n ex p)))) := by
  by_cases found : ∃ k ∈ among n ex, (p k).yes
  · simp [chosen, dif_pos found, found.choose_spec]
  · rw [chosen, dif_neg found]
    simp [count_eq_zero, found]
    cases among n ex <;> simp

theorem over_nothing_sum : Holds (given (equal (count n ex) (num K 0 1)) (equal (total n ex h) (num K 0 1))) := by
  simp +contextual [count_eq_zero, total, sum]
theorem over_nothing_max : Holds (given (equal (count n ex) (num K 0 1)) (equal (maximum n ex h p) (num K 0 1))) := by
  simp +contextual [count_eq_zero, maximum, maxOver, largest]
theorem over_nothing_all : Holds (given (equal (count n ex) (num K 0 1)) (every n ex p)) := by
  simp +contextual [count_eq_zero]
theorem over_nothing_any : Holds (given (equal (count n ex) (num K 0 1)) (somewhere n ex p).not) :=
  over_nothing_all n ex fun k => (p k).not

theorem mem_fewer : k ∈ among n (ex ++ [a]) ↔ k ∈ among n ex ∧ k ≠ a := by simp [mem_among, and_assoc]

theorem take_out_sum : Holds (given (member n ex a) (equal (total n ex h) (plus (h a) (total n (ex ++ [a]) h)))) := by
  have fewer : among n (ex ++ [a]) = (among n ex).filter fun k => k ≠ a := by simp [among, Bool.and_comm]
  have filtered (l : List K) : sum l h = ∑ k ∈ l, (if k = a then h a else 0) + sum (l.filter fun k => k ≠ a) h := by
    induction l <;> grind [sum]
  have := fun inside : a ∈ among n ex => sum_ite ((distinct_actions n).filter _) inside (h a)
  have := filtered (among n ex)
  simp only [total, plus, fewer]; simp; grind [among]

theorem take_out_all : Holds (given (member n ex a) (same (every n ex p) (pair (p a) (every n (ex ++ [a]) p)))) := by
  simp [mem_fewer]; grind
theorem take_out_any :
    Holds (given (member n ex a) (same (somewhere n ex p) (either (p a) (somewhere n (ex ++ [a]) p)))) := by
  simp [mem_fewer]; grind

theorem largest_spec : ∀ l : List K, (∀ x ∈ l, x ≤ largest l) ∧ (l ≠ [] → largest l ∈ l)
  | [] => by simp
  | [a] => by simp [largest]
  | a :: b :: l => by have := largest_spec (b :: l); simp only [largest, larger]; grind

theorem maximum_spec :
    (∀ k ∈ among n ex, (p k).yes → h k ≤ maximum n ex h p) ∧
    ((∃ k ∈ among n ex, (p k).yes ∧ maximum n ex h p = h k) ∨
     (∀ k ∈ among n ex, ¬ (p k).yes) ∧ maximum n ex h p = 0) := by
  have ⟨bounds, attained⟩ := largest_spec (((among n ex).filter fun k => (p k).yes).map h)
  refine ⟨fun k inside counts => bounds _ (List.mem_map_of_mem (by simp [inside, counts])), ?_⟩
  by_cases none : ((among n ex).filter fun k => (p k).yes) = []
  · exact .inr ⟨by simpa using none, by simp only [maximum, maxOver, none]; rfl⟩
  · obtain ⟨k, counts, top⟩ := List.mem_map.1 (attained (mt List.map_eq_nil_iff.1 none))
    exact .inl ⟨k, by simp at counts; exact ⟨counts.1, counts.2, top.symm⟩⟩

theorem take_out_max : Holds (given (member n ex a) (equal (maximum n ex h p) (pick (p a)
    (pick (somewhere n (ex ++ [a]) p) (larger (h a) (maximum n (ex ++ [a]) h p)) (h a))
    (maximum n (ex ++ [a]) h p)))) := by
  have all := maximum_spec n ex h p
  have rest := maximum_spec n (ex ++ [a]) h p
  simp only [mem_fewer] at rest
  generalize maximum n ex h p = M at *; generalize maximum n (ex ++ [a]) h p = R at *
  suffices a ∈ among n ex → M = pick (p a) (pick (somewhere n (ex ++ [a]) p) (larger (h a) R) (h a)) R by simpa
  have any := yes_somewhere n (ex ++ [a]) p
  have := all.1 a
  simp only [mem_fewer] at any
  intro; unfold pick larger
  rcases all.2 with ⟨j, _⟩ | _ <;> rcases rest.2 with ⟨k, _⟩ | _
  · have := all.1 k; have := rest.1 j
    repeat' split
    all_goals apply Std.le_antisymm <;> grind
  all_goals grind

/-- A maximum bounds each candidate and is one of them, or is 0 if there is none. -/
theorem maximum_law : Holds (both (every n ex fun k => given (p k) (compared .ge (maximum n ex h p) (h k))) (pair
    (given (somewhere n ex p) (somewhere n ex fun k => pair (p k) (equal (maximum n ex h p) (h k))))
    (given (somewhere n ex p).not (equal (maximum n ex h p) (num K 0 1))))) := by
  have := maximum_spec n ex h p
  simp; grind

/-- The same candidates have the same maximum. -/
theorem same_maximum : Holds (given (every n ex fun k => pair (same (p k) (p' k)) (given (p k) (equal (h k) (h' k))))
    (equal (maximum n ex h p) (maximum n ex h' p'))) := by
  have := maximum_spec n ex h p
  have := maximum_spec n ex h' p'
  simp; grind

/-- Two sums may change places. -/
theorem exchange (m : Nat) (inner : List K) (w : K → K → K) :
    Holds (equal (total n ex fun j => total m inner (w j)) (total m inner fun k => total n ex fun j => w j k)) :=
  equal_of_eq (sum_comm w)

theorem total_zero : total n ex (fun _ => num K 0 1) = num K 0 1 := by simp [total, sum_zero]
theorem total_times : total n ex (fun k => times a (h k)) = times a (total n ex h) := sum_mul
theorem total_plus {n : Nat} {ex : List K} {h h' : K → K} {a b : K} (first : total n ex h = a)
    (second : total n ex h' = b) : total n ex (fun k => plus (h k) (h' k)) = plus a b := first ▸ second ▸ sum_add

/-- A comparison that holds term by term holds of the sums, and stays strict unless they are empty. -/
theorem add_up (s : Signs) {right : K → K} {b : K} (linear : total n ex right = b) (ok : !(s.negative && s.positive))
    (premise : ∀ k, Holds (member n ex k) → Holds (compared s (h k) (right k))) :
    Holds (pair (compared ⟨s.negative, true, s.positive⟩ (total n ex h) b)
      (either (equal (count n ex) (num K 0 1)) (compared s (total n ex h) b))) := by
  subst linear
  simp only [holds_iff, yes_member] at premise
  suffices among n ex = [] ∨ (compared s (total n ex h) (total n ex right)).yes by
    simp [count_eq_zero]; simp only [yes_compared, total] at *; grind [sum]
  simp only [total, yes_compared] at *
  generalize among n ex = l at *
  induction l with
  | nil => exact .inl rfl
  | cons k l ih =>
    have := premise k List.mem_cons_self
    rcases ih fun k inside => premise k (List.mem_cons_of_mem _ inside) with rfl | _ <;> simp only [sum] <;> grind

end
end Symlearn
