import Bandits
/-! ## Signs, sums and expectations -/
namespace Symlearn
open scoped Classical
open Lean.Grind
variable {K : Type} [OrderedField K] {α β : Type} {l : List α} {u v : α → K} {a b c : K}

theorem mul_pos (ha : 0 < a) (hb : 0 < b) : 0 < a * b := OrderedRing.mul_pos ha hb
theorem mul_nonneg (ha : 0 ≤ a) (hb : 0 ≤ b) : 0 ≤ a * b := OrderedRing.mul_nonneg ha hb
theorem mul_le_mul (hc : 0 ≤ c) (h : a ≤ b) : c * a ≤ c * b := OrderedRing.mul_le_mul_of_nonneg_left h hc
theorem inv_pos (h : 0 < a) : 0 < a⁻¹ := Field.IsOrdered.inv_pos_iff.2 h
theorem div_eq (a b : K) : a / b = a * b⁻¹ := Field.div_eq_mul_inv a b
theorem div_pos (ha : 0 < a) (hb : 0 < b) : 0 < a / b := div_eq a b ▸ mul_pos ha (inv_pos hb)
theorem div_nonneg (ha : 0 ≤ a) (hb : 0 < b) : 0 ≤ a / b :=
  div_eq a b ▸ mul_nonneg ha (Std.le_of_lt (inv_pos hb))
theorem square_pos (h : a ≠ 0) : 0 < a * a := by have := OrderedRing.sq_pos h; grind
theorem square_nonneg (a : K) : 0 ≤ a * a := by have := OrderedRing.sq_nonneg (a := a); grind
theorem pos_of_mul_pos (hc : 0 < c) (h : 0 < c * a) : 0 < a := by
  have := @mul_le_mul K _ a 0 c; grind

theorem sum_congr (h : ∀ k ∈ l, u k = v k) : sum l u = sum l v := by induction l <;> grind [sum]
theorem sum_zero (h : ∀ k ∈ l, u k = 0) : sum l u = 0 := by induction l <;> grind [sum]
theorem sum_add : ∑ k ∈ l, (u k + v k) = sum l u + sum l v := by induction l <;> grind [sum]
theorem sum_sub : ∑ k ∈ l, (u k - v k) = sum l u - sum l v := by induction l <;> grind [sum]
theorem sum_mul : ∑ k ∈ l, c * u k = c * sum l u := by induction l <;> grind [sum]
theorem sum_mul_right : ∑ k ∈ l, u k * c = sum l u * c := by induction l <;> grind [sum]
theorem sum_le (h : ∀ k ∈ l, u k ≤ v k) : sum l u ≤ sum l v := by induction l <;> grind [sum]
theorem sum_nonneg (h : ∀ k ∈ l, 0 ≤ u k) : 0 ≤ sum l u := by induction l <;> grind [sum]
theorem sum_nonpos (h : ∀ k ∈ l, u k ≤ 0) : sum l u ≤ 0 := by induction l <;> grind [sum]
theorem sum_pos (h : ∀ k ∈ l, 0 ≤ u k) {i : α} (hi : i ∈ l) (pos : 0 < u i) : 0 < sum l u := by
  induction l with
  | nil => cases hi
  | cons k l ih => have : 0 ≤ sum l u := sum_nonneg (by grind); grind [sum]

theorem IsDistribution.le_one {A : List K} {p : K → K} {i : K} (h : IsDistribution A p) (inside : i ∈ A) : p i ≤ 1 := by
  obtain ⟨nonneg, total⟩ := h
  rw [← total]; clear total
  induction A with
  | nil => cases inside
  | cons k l ih => have : 0 ≤ sum l p := sum_nonneg (by grind); grind [sum]

theorem exists_pos (h : 0 < sum l u) : ∃ k ∈ l, 0 < u k := by
  have := @sum_nonpos K _ α l u; grind

theorem exists_nonzero (h : sum l u ≠ 0) : ∃ k ∈ l, u k ≠ 0 := by
  have := @sum_zero K _ α l u; grind

theorem sum_comm {m : List β} (w : α → β → K) : ∑ j ∈ l, ∑ k ∈ m, w j k = ∑ k ∈ m, ∑ j ∈ l, w j k := by
  induction l with
  | nil => exact (sum_zero fun _ _ => rfl).symm
  | cons j l ih => simp only [sum, sum_add, ih]

/-- The sum of a function that is 0 at all members but one. -/
theorem sum_single (distinct : l.Nodup) {i : α} (hi : i ∈ l) (h : ∀ k ∈ l, k ≠ i → u k = 0) : sum l u = u i := by
  induction l with
  | nil => cases hi
  | cons k l ih =>
    rw [List.nodup_cons] at distinct
    by_cases first : k = i
    · rw [sum, sum_zero (by grind)]; grind
    · rw [sum, h k List.mem_cons_self first, ih distinct.2 (by grind) (by grind)]; grind

theorem sum_ite (distinct : l.Nodup) {i : α} (hi : i ∈ l) (c : K) : ∑ k ∈ l, (if k = i then c else 0) = c := by
  rw [sum_single distinct hi] <;> grind

/-- A double sum has the sign of its symmetric part. -/
theorem sum_pairs (w : α → α → K) : ∑ j ∈ l, ∑ k ∈ l, (w j k + w k j) = 2 * ∑ j ∈ l, ∑ k ∈ l, w j k := by
  simp only [sum_add]; rw [sum_comm fun j k => w k j]; grind

/-- A list that is not empty has a member at which `u` is largest. -/
theorem exists_best (u : α → K) {i : α} (hi : i ∈ l) : ∃ h ∈ l, ∀ k ∈ l, u k ≤ u h := by
  induction l generalizing i with
  | nil => cases hi
  | cons j l ih =>
    cases l with
    | nil => grind
    | cons k l =>
      obtain ⟨h, _, _⟩ := ih List.mem_cons_self
      by_cases u j ≤ u h
      · exact ⟨h, by grind⟩
      · exact ⟨j, by grind⟩

theorem cast_lt {j k : Nat} (h : j < k) : (j : K) < k := OrderedRing.natCast_lt_natCast_of_lt j k h
theorem cast_le {j k : Nat} : (j : K) ≤ k ↔ j ≤ k :=
  ⟨OrderedRing.le_of_natCast_le_natCast j k, OrderedRing.natCast_le_natCast_of_le j k⟩

theorem distinct_actions (n : Nat) : (actions n : List K).Nodup :=
  List.pairwise_lt_range.map _ fun _ _ h => Std.ne_of_lt (cast_lt (Nat.succ_lt_succ h))

section expectations
variable {P : α → Prop} {arm : Lottery K α} {other : Lottery K β}

theorem E_add : E arm (fun x => u x + v x) = E arm u + E arm v := by
  simp only [E, ← sum_add]; exact sum_congr (by grind)
theorem E_sub : E arm (fun x => u x - v x) = E arm u - E arm v := by
  simp only [E, ← sum_sub]; exact sum_congr (by grind)
theorem E_mul : E arm (fun x => c * u x) = c * E arm u := by
  simp only [E, ← sum_mul]; exact sum_congr (by grind)
theorem E_mul_right : E arm (fun x => u x * c) = E arm u * c := by
  simp only [E, ← sum_mul_right]; exact sum_congr (by grind)
theorem E_sum {m : List β} (w : β → α → K) : E arm (fun x => ∑ k ∈ m, w k x) = ∑ k ∈ m, E arm (w k) := by
  simp only [E, ← sum_mul]; exact sum_comm _
theorem E_comm (w : α → β → K) : E arm (fun x => E other (w x)) = E other fun y => E arm fun x => w x y := by
  rw [E.eq_1 other, ← sum_congr fun _ _ => E_mul, ← E_sum]; rfl
theorem E_sure (x : α) : E [(x, (1 : K))] u = u x := by simp only [E, sum]; grind

theorem IsLottery.congr (ok : IsLottery P arm) (h : ∀ x, P x → u x = v x) : E arm u = E arm v :=
  sum_congr fun d hd => by rw [h d.1 (ok.1 d hd).1]
theorem IsLottery.const (ok : IsLottery P arm) (c : K) : E arm (fun _ => c) = c := by
  simp only [E, sum_mul_right, ok.2]; grind
theorem IsLottery.le (ok : IsLottery P arm) (h : ∀ x, P x → u x ≤ v x) : E arm u ≤ E arm v :=
  sum_le fun d hd => mul_le_mul (ok.1 d hd).2 (h d.1 (ok.1 d hd).1)
theorem IsLottery.nonneg (ok : IsLottery P arm) (h : ∀ x, P x → 0 ≤ u x) : 0 ≤ E arm u :=
  ok.const 0 ▸ ok.le h
theorem IsLottery.sure {x : α} (h : P x) : IsLottery P [(x, (1 : K))] := by
  simp only [IsLottery, sum]; grind

theorem IsLottery.affine {Q : K → Prop} {arm : Lottery K K} {w : K → K} (ok : IsLottery Q arm) (a b : K)
    (h : ∀ x, Q x → w x = a + b * x) : E arm w = a + b * E arm fun x => x := by
  rw [ok.congr h, E_add, ok.const, E_mul]

theorem IsBandit.mean {A : List K} {lo hi i : K} {B : Bandit K} (ok : IsBandit A lo hi B) (h : i ∈ A) :
    Between lo hi (mean B i) :=
  ⟨(ok i h).const lo ▸ (ok i h).le fun _ => And.left, (ok i h).const hi ▸ (ok i h).le fun _ => And.right⟩

theorem IsBandit.gap {A : List K} {lo hi i j : K} {B : Bandit K} (ok : IsBandit A lo hi B)
    (first : i ∈ A) (second : j ∈ A) :
    (E (B i) fun x => E (B j) fun y => y - x) = Symlearn.mean B j - Symlearn.mean B i := by
  simp only [E_sub (u := fun y => y), (ok j second).const]
  rw [E_sub (v := fun x => x), (ok i first).const]; rfl
end expectations

end Symlearn
