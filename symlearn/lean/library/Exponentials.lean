import Laws
/-! ## The kernel's laws of exp, log and roots -/
namespace Symlearn
noncomputable section
variable {K : Type} [Reals K] (u v : K)

theorem exp_zero : exp (0 : K) = 1 := by
  have := Reals.exp_add (1 : K) 0
  have := Reals.exp_above_tangent (1 : K) (by grind)
  have : exp (1 : K) ≠ 0 := by grind
  rw [show (1 : K) + 0 = 1 by grind] at *; grind

theorem exp_cancel : exp u * exp (-u) = 1 := by rw [← Reals.exp_add, show u + -u = 0 by grind, exp_zero]

theorem exp_halves : exp u = exp (u / 2) * exp (u / 2) := by rw [← Reals.exp_add]; congr 1; grind

theorem exp_pos : 0 < exp u := exp_halves u ▸ square_pos (by have := exp_cancel (u / 2); grind)

theorem exp_tangent : u + 1 ≤ exp u := by have := Reals.exp_above_tangent u; have := @exp_zero K _; grind

theorem exp_shift : exp u = exp v * exp (u - v) := by rw [← Reals.exp_add]; congr 1; grind

theorem exp_lt (h : u < v) : exp u < exp v := by
  have := exp_tangent (v - u)
  have := @mul_pos K _ (exp u) (exp (v - u) - 1) (exp_pos u) (by grind)
  rw [exp_shift v u]; grind

/-- exp u is positive, log undoes it, and it is bounded by its tangent and by (2 + u) / (2 − u). -/
theorem exp_at : let gap := minus (minus (times (exp u) (plus (times (num K (-1) 1) u) (num K 2 1))) u) (num K 2 1)
    Holds (both (compared .gt (exp u) (num K 0 1)) (both (equal (log (exp u)) u) (pair
      (either (equal u (num K 0 1)) (compared .gt (exp u) (plus u (num K 1 1))))
      (pair (given (compared .lt u (num K 0 1)) (compared .lt (num K 0 1) gap))
        (given (compared .gt u (num K 0 1)) (compared .gt (num K 0 1) gap)))))) := by
  have above := Reals.exp_below_ratio u
  have below (h : u < 0) : 0 < exp u * (2 - u) - u - 2 := by
    have := Reals.exp_below_ratio (-u) (by grind)
    have positive := @mul_pos K _ (exp u) (2 - u - exp (-u) * (2 + u)) (exp_pos u) (by grind)
    rwa [show exp u * (2 - u - exp (-u) * (2 + u)) = exp u * (2 - u) - u - 2 by have := exp_cancel u; grobner]
      at positive
  have := Reals.exp_above_tangent u
  simp [exp_pos, Reals.log_exp, plus, times]; grind

/-- exp is strictly increasing. -/
theorem exp_rises : Holds (both (given (compared .lt u v) (compared .lt (exp u) (exp v)))
    (pair (given (equal u v) (equal (exp u) (exp v))) (given (compared .gt u v) (compared .gt (exp u) (exp v))))) := by
  have := exp_lt u v; have := exp_lt v u
  simp; grind

theorem exp_of_log : Holds (given (compared .gt u (num K 0 1)) (equal (exp (log u)) u)) := by
  simpa using Reals.exp_log u

/-- The root of a positive number is positive, and its power is that number. Any other has the root 0. -/
theorem root_of (m : Nat) (ok : m != 0) : Holds (pair
    (given (compared .le u (num K 0 1)) (equal (root m u) (num K 0 1)))
    (given (compared .gt u (num K 0 1))
      (pair (compared .gt (root m u) (num K 0 1)) (equal (power m (root m u)) u)))) := by
  have := Reals.root_of_positive m u (by simpa using ok); have := Reals.root_elsewhere m u
  simp [power]; grind

def cubic (d : K) : K :=
  plus (plus (plus d (num K 1 1)) (times (power 2 d) (inverse (num K 2 1)))) (times (power 3 d) (inverse (num K 6 1)))

/-- Bounds on exp v give bounds on exp u, by Taylor's cubic in u − v. -/
theorem exp_above_cubic (low high : K) : Holds (both (compared .ge low (num K 0 1)) (both (compared .le low (exp v))
    (pair (compared .le (exp v) high) (pair (compared .ge (exp u) (times low (cubic (minus u v))))
      (compared .le (times (exp u) (cubic (minus v u))) high)).not))).not := by
  have under (d : K) : cubic d ≤ exp d := by
    have := Reals.exp_above_cubic d
    simp only [cubic, plus, times, power, inverse, num_whole]; grind
  have := @mul_le_mul K _ (cubic (u - v)) (exp (u - v)) low
  have := @mul_le_mul K _ low (exp v) (exp (u - v)) (Std.le_of_lt (exp_pos _))
  have falling := mul_le_mul (Std.le_of_lt (exp_pos u)) (under (v - u))
  have := under (u - v)
  rw [← exp_shift] at falling
  simp [times]; intros; exact ⟨by rw [exp_shift u v]; grind, by grind⟩

/-! The parts from which the laws of exp (Σ mᵢ uᵢ) and of log (Π uᵢ ^ mᵢ) are put together -/
variable {u v} {a b : K}

theorem exp_of_nothing : exp (num K 0 1) = num K 1 1 := by simp [exp_zero]
theorem exp_plus (hu : exp u = a) (hv : exp v = b) : exp (plus u v) = times a b := hu ▸ hv ▸ Reals.exp_add u v

theorem exp_times (u : K) (m : Nat) : exp (times u (num K m 1)) = power m (exp u) := by
  simp only [times, power, num_whole, Lean.Grind.Ring.intCast_natCast]
  induction m with
  | zero => rw [show u * ((0 : Nat) : K) = 0 by grind, exp_zero]; grind
  | succ m ih => rw [show u * ((m + 1 : Nat) : K) = u * m + u by grind, Reals.exp_add, ih]; grind

theorem exp_times_negative (u : K) (m : Nat) : exp (times u (num K (-m) 1)) = power m (inverse (exp u)) := by
  rw [inverse, ← Lean.Grind.Field.eq_inv_of_mul_eq_one ((Lean.Grind.CommSemiring.mul_comm _ _).trans (exp_cancel u)),
    ← exp_times]
  simp only [times, num_whole, Lean.Grind.Ring.intCast_neg]; congr 1; grind

theorem exp_log (h : Holds (compared .gt u (num K 0 1))) : exp (log u) = u := Reals.exp_log u (by simpa using h)
theorem exp_of_logs (u : K) (m : Nat) (h : Holds (compared .gt u (num K 0 1))) :
    exp (times (log u) (num K m 1)) = power m u := by
  rw [exp_times, exp_log h]
theorem exp_of_logs_negative (u : K) (m : Nat) (h : Holds (compared .gt u (num K 0 1))) :
    exp (times (log u) (num K (-m) 1)) = power m (inverse u) := by
  rw [exp_times_negative, exp_log h]
theorem log_of_exp (h : exp u = a) : log a = u := h ▸ Reals.log_exp u

end
end Symlearn
