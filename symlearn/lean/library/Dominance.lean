import Sums
/-! ## Stochastic dominance: the better arm has the lower expectation of a falling, or of a convex, function

On finitely many payoffs such a function is a sum of the losses in the definition, with weights that are
not negative. -/
namespace Symlearn
open scoped Classical
variable {K : Type} [OrderedField K] {lo hi : K} {a b : Lottery K K} {φ : K → K}

def Falling (lo hi : K) (φ : K → K) : Prop := ∀ a, Between lo hi a → ∀ b, Between lo hi b → a < b → φ b ≤ φ a

def Convex (lo hi : K) (φ : K → K) : Prop :=
  ∀ a, Between lo hi a → ∀ b, Between lo hi b → ∀ c, Between lo hi c → a < b ∧ b < c →
    (c - a) * φ b ≤ (c - b) * φ a + (b - a) * φ c

def MidpointConvex (lo hi : K) (φ : K → K) : Prop :=
  ∀ a, Between lo hi a → ∀ b, Between lo hi b → a < b → 2 * φ ((a + b) / 2) ≤ φ a + φ b

/-- A function that is at most 1, and is convex at midpoints, is convex. If it rose above a chord somewhere, it would
rise twice as far at that point's mirror image in the nearer end, and so on without bound. -/
theorem MidpointConvex.convex (h : MidpointConvex lo hi φ) (bounded : ∀ x, Between lo hi x → φ x ≤ 1) :
    Convex lo hi φ := by
  intro a ha b hb c hc ⟨ab, bc⟩
  let excess (x : K) : K := (c - a) * φ x - (c - x) * φ a - (x - a) * φ c
  have inside {x : K} (hx : Between a c x) : Between lo hi x := by simp only [Between] at *; grind
  have width : 0 ≤ c - a := by grind
  have doubles {x : K} (hx : Between a c x) (above : 0 < excess x) : ∃ y, Between a c y ∧ 2 * excess x ≤ excess y := by
    have ⟨_, _⟩ := hx
    have ends : x ≠ a ∧ x ≠ c := by constructor <;> rintro rfl <;> simp only [excess] at above <;> grind
    by_cases near : 2 * x ≤ a + c
    · have mirror : Between a c (2 * x - a) := by simp only [Between]; grind
      have := mul_le_mul width (h a ha _ (inside mirror) (by have := Std.lt_of_le_of_ne hx.1 ends.1.symm; grind))
      rw [show (a + (2 * x - a)) / 2 = x by grind] at this
      exact ⟨_, mirror, by simp only [excess]; grind⟩
    · have mirror : Between a c (2 * x - c) := by simp only [Between]; grind
      have := mul_le_mul width (h _ (inside mirror) c hc (by have := Std.lt_of_le_of_ne hx.2 ends.2; grind))
      rw [show (2 * x - c + c) / 2 = x by grind] at this
      exact ⟨_, mirror, by simp only [excess]; grind⟩
  refine Classical.byContradiction fun fails => ?_
  have positive : 0 < excess b := by simp only [excess]; grind
  have grows (m : Nat) : ∃ y, Between a c y ∧ excess b + m * excess b ≤ excess y := by
    induction m with
    | zero => exact ⟨b, by simp only [Between]; grind, by rw [Lean.Grind.Semiring.natCast_zero]; grind⟩
    | succ m ih =>
      obtain ⟨x, hx, large⟩ := ih
      have := mul_nonneg (Lean.Grind.OrderedRing.natCast_nonneg (R := K) (a := m)) (Std.le_of_lt positive)
      obtain ⟨y, hy, _⟩ := doubles hx (by grind)
      exact ⟨y, hy, by rw [Lean.Grind.Semiring.natCast_succ]; grind⟩
  obtain ⟨m, beyond⟩ := OrderedField.archimedean ((c - a) * (3 - φ a - φ c) / excess b)
  obtain ⟨y, hy, large⟩ := grows m
  have far := mul_le_mul (Std.le_of_lt positive) beyond
  rw [Lean.Grind.CommSemiring.mul_comm, Lean.Grind.Field.div_mul_cancel (Std.ne_of_lt positive).symm] at far
  have := mul_le_mul width (bounded y (inside hy))
  have := @mul_nonneg K _ (y - a) (1 - φ a) (by have := hy.1; grind) (by have := bounded a ha; grind)
  have := @mul_nonneg K _ (c - y) (1 - φ c) (by have := hy.2; grind) (by have := bounded c hc; grind)
  have : excess y ≤ (c - a) * (3 - φ a - φ c) := by simp only [excess]; grind
  grind

/-- Of two arms in the range, the better has the lower expectation of each function of the shape that is at most 1. -/
def Lowers (lo hi : K) (Better : Lottery K K → Lottery K K → Prop) (Shape : (K → K) → Prop) : Prop :=
  ∀ a b φ, IsLottery (Between lo hi) a → IsLottery (Between lo hi) b → Better a b →
    (∀ x, Between lo hi x → φ x ≤ 1) → Shape φ → E a φ ≤ E b φ

theorem exists_sorted (l : List K) : ∃ s : List K, s.Pairwise (· < ·) ∧ ∀ x, x ∈ s ↔ x ∈ l := by
  induction l with
  | nil => exact ⟨[], .nil, by simp⟩
  | cons x l ih =>
    obtain ⟨s, sorted, members⟩ := ih
    refine ⟨s.filter (· < x) ++ x :: s.filter (x < ·), ?_, fun y => ?_⟩
    · simp only [List.pairwise_append, List.pairwise_cons, sorted.filter, List.mem_cons, List.mem_filter]; grind
    · have := Std.lt_trichotomy x y
      simp only [List.mem_append, List.mem_cons, List.mem_filter, members]; grind

/-- It is enough to match φ, at the payoffs of both arms, with a function for which the claim holds. -/
theorem lowers_of_match {loss : K → K → K} (ha : IsLottery (Between lo hi) a) (hb : IsLottery (Between lo hi) b)
    (better : LosesNoMore loss a b)
    (matched : ∀ s : List K, s.Pairwise (· < ·) → (∀ t ∈ s, Between lo hi t ∧ E a (loss t) ≤ E b (loss t)) →
      ∃ ψ : K → K, E a ψ ≤ E b ψ ∧ ∀ x ∈ s, ψ x = φ x) : E a φ ≤ E b φ := by
  obtain ⟨s, sorted, members⟩ := exists_sorted ((a ++ b).map (·.1))
  simp only [List.mem_map, List.mem_append] at members
  obtain ⟨ψ, lower, same⟩ := matched s sorted fun t ht => by
    obtain ⟨d, inside | inside, rfl⟩ := (members t).1 ht
    · exact ⟨(ha.1 d inside).1, better.1 d inside⟩
    · exact ⟨(hb.1 d inside).1, better.2 d inside⟩
  have first : E a ψ = E a φ := sum_congr fun d hd => by rw [same _ ((members _).2 ⟨d, .inl hd, rfl⟩)]
  have second : E b ψ = E b φ := sum_congr fun d hd => by rw [same _ ((members _).2 ⟨d, .inr hd, rfl⟩)]
  exact first ▸ second ▸ lower

theorem lower_with_loss {ψ loss : K → K} {c : K} (weight : 0 ≤ c) (h : E a ψ ≤ E b ψ) (less : E a loss ≤ E b loss) :
    E a (fun x => ψ x + c * loss x) ≤ E b fun x => ψ x + c * loss x := by
  have := mul_le_mul weight less
  simp only [E_add, E_mul]; grind

/-- A function that never rises has no higher an expectation under the dominant lottery. -/
theorem firstOrder_lowers : Lowers lo hi FirstOrder (Falling lo hi) := fun a b φ ha hb better _ falling => by
  have flat (c : K) : E a (fun _ => c) ≤ E b fun _ => c := by rw [ha.const, hb.const]; grind
  refine lowers_of_match ha hb better fun s sorted levels => ?_
  cases s with
  | nil => exact ⟨_, flat 0, by simp⟩
  | cons t s =>
    -- The match is also constant below the least payoff, so that one more step extends it to the left.
    suffices ∃ ψ : K → K, E a ψ ≤ E b ψ ∧ (∀ x ∈ s, ψ x = φ x) ∧ ∀ x, x ≤ t → ψ x = φ t by grind
    induction s generalizing t with
    | nil => exact ⟨_, flat (φ t), by simp, by simp⟩
    | cons next s ih =>
      have ⟨least, sorted⟩ := List.pairwise_cons.1 sorted
      obtain ⟨ψ, lower, same, below⟩ := ih next sorted (by grind)
      have ⟨inside, less⟩ := levels t (by simp)
      have order := least next (by simp)
      have := falling t inside next (levels next (by simp)).1 order
      refine ⟨_, lower_with_loss (c := φ t - φ next) (by grind) lower less, fun x hx => ?_, fun x hx => ?_⟩
      · have := least x hx; have := below next; grind
      · have := below x; grind

/-- A convex function has no higher an expectation under the less risky lottery. -/
theorem lessRisky_lowers :
    Lowers lo hi LessRisky (MidpointConvex lo hi) := fun a b φ ha hb better bounded midpoint => by
  have convex := midpoint.convex bounded
  have line (c d : K) : E a (fun x => c + d * x) ≤ E b fun x => c + d * x := by
    rw [ha.affine c d fun _ _ => rfl, hb.affine c d fun _ _ => rfl, better.1]; grind
  refine lowers_of_match ha hb better.2 fun s sorted levels => ?_
  match s with
  | [] => exact ⟨_, line 0 0, by simp⟩
  | [t] => exact ⟨_, line (φ t) 0, by simp; grind⟩
  | t :: u :: s =>
    -- The match is also affine below the second least payoff.
    suffices ∃ ψ : K → K, E a ψ ≤ E b ψ ∧ (∀ x ∈ t :: u :: s, ψ x = φ x) ∧ ∃ c d, ∀ x, x ≤ u → ψ x = c + d * x by grind
    induction s generalizing t u with
    | nil =>
      have : u - t ≠ 0 := by simp at sorted; grind
      exact ⟨_, line (φ t - (φ u - φ t) / (u - t) * t) ((φ u - φ t) / (u - t)), by simp; grind, _, _, fun _ _ => rfl⟩
    | cons v s ih =>
      have ⟨least, sorted⟩ := List.pairwise_cons.1 sorted
      have ⟨second, _⟩ := List.pairwise_cons.1 sorted
      obtain ⟨ψ, lower, same, c, d, below⟩ := ih u v sorted fun x hx => levels x (List.mem_cons_of_mem _ hx)
      have tu := least u (by simp); have uv := second v (by simp)
      have bends := convex t (levels t (by simp)).1 u (levels u (by simp)).1 v (levels v (by simp)).1 ⟨tu, uv⟩
      rw [← same u (by simp), ← same v (by simp), below u (by grind), below v (by grind)] at bends
      have gap : 0 ≤ φ t - (c + d * t) := Classical.byContradiction fun _ => by
        have := @mul_pos K _ (v - u) (c + d * t - φ t) (by grind) (by grind); grind
      obtain ⟨w, weight, fits⟩ : ∃ w, 0 ≤ w ∧ w * (u - t) = φ t - (c + d * t) :=
        ⟨_, div_nonneg gap (b := u - t) (by grind), Lean.Grind.Field.div_mul_cancel (by grind)⟩
      refine ⟨_, lower_with_loss weight lower (levels u (by simp)).2, fun x hx => ?_, c + w * u, d - w, fun x hx => ?_⟩
      · rcases List.mem_cons.1 hx with rfl | hx
        · simp only [larger]; rw [below x (by grind), if_pos (by grind)]; grind
        · have : larger (u - x) 0 = 0 := by
            rcases List.mem_cons.1 hx with rfl | hx
            · simp only [larger]; grind
            · exact if_neg (by have := second x hx; grind)
          simp only [this, same x hx]; grind
      · simp only [larger]; rw [below x (by grind), if_pos (by grind)]; grind

/-- It is enough that no dominant action loses. -/
theorem favours_of_each {Better : Lottery K K → Lottery K K → Prop} {A : List K} {f : Bandit K → K → K}
    (h : ∀ B, IsBandit A lo hi B → ∀ i ∈ A, (∀ k ∈ A, Better (B i) (B k)) → 0 ≤ f B i) : Favours Better A lo hi f :=
  fun B bandit => sum_nonneg fun i inside => by
    split
    next dominant => exact h B bandit i inside dominant
    next => grind

end Symlearn
