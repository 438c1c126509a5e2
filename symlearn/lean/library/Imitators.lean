import Imitation
import Dominance
/-! ## Imitation with one sample -/
namespace Symlearn.OneSample
open scoped Classical
variable {K : Type} [OrderedField K] {n : Nat} {lo hi : K} {p : K → K}
variable {F : K → K → K → K → K → K} {Defined : K → K → K → K → K → Prop}

/-- Validity, from the obligations that symlearn proves. -/
theorem valid
    (each : ∀ i ∈ actions n, ∀ j ∈ actions n, ∀ r ∈ actions n, ∀ x, Between lo hi x → ∀ y, Between lo hi y →
      Defined i x j y r ∧ F i x j y r ≥ 0)
    (total : ∀ i ∈ actions n, ∀ j ∈ actions n, ∀ x, Between lo hi x → ∀ y, Between lo hi y →
      ∑ r ∈ actions n, F i x j y r = 1) : Valid (actions n) lo hi F Defined := fun i hi j hj x hx y hy =>
  ⟨fun r hr => (each i hi j hj r hr x hx y hy).1, fun r hr => (each i hi j hj r hr x hx y hy).2,
    total i hi j hj x hx y hy⟩

/-- The net flow from i to j, when a player of each samples the other. -/
def net (F : K → K → K → K → K → K) (i x j y : K) : K := F i x j y j - F j y i x i

theorem gain_eq (imitating : Imitating (actions n) lo hi F) {B : Bandit K} (bandit : IsBandit (actions n) lo hi B)
    {i j : K} (hi : i ∈ actions n) (hj : j ∈ actions n) :
    gain (actions n) F B i j = (E (B i) fun x => E (B j) fun y => F i x j y j) * (mean B j - mean B i) := by
  simp only [← E_mul_right]
  refine (bandit i hi).congr fun x hx => (bandit j hj).congr fun y hy => sum_single (distinct_actions n) hj ?_
  intro r hr; have := imitating i hi j hj r hr x hx y hy; grind

/-- A rule that imitates is improving if its net flow is proportional to the payoff gap, at a rate ≥ 0. -/
theorem improving {rate : K → K → K} (imitating : Imitating (actions n) lo hi F)
    (form : ∀ i ∈ actions n, ∀ j ∈ actions n, ∀ x, Between lo hi x → ∀ y, Between lo hi y → i ≠ j →
      net F i x j y = rate i j * (y - x))
    (nonneg : ∀ i ∈ actions n, ∀ j ∈ actions n, i ≠ j → rate i j ≥ 0) : Improving (actions n) lo hi F := by
  intro m meeting B bandit
  suffices 0 ≤ ∑ i ∈ actions n, ∑ j ∈ actions n,
      (m i j * gain (actions n) F B i j + m j i * gain (actions n) F B j i) by
    rw [sum_pairs fun i j => m i j * gain (actions n) F B i j] at this; grind
  refine sum_nonneg fun i hi => sum_nonneg fun j hj => ?_
  rw [gain_eq imitating bandit hi hj, gain_eq imitating bandit hj hi, ← (meeting i hi j hj).2]
  by_cases same : i = j
  · exact Std.le_of_eq (by grind)
  have flow := (bandit i hi).congr fun x hx => (bandit j hj).congr fun y hy => form i hi j hj x hx y hy same
  simp only [E_mul, bandit.gap hi hj] at flow
  unfold net at flow; simp only [E_sub] at flow
  rw [E_comm fun y x => F j y i x i]
  refine Std.le_trans (mul_nonneg (meeting i hi j hj).1 (mul_nonneg (nonneg i hi j hj same)
    (square_nonneg (mean B j - mean B i)))) (Std.le_of_eq ?_)
  grobner

/-- The motion of a share is the sum of the net flows into it. -/
theorem f_eq (valid : Valid (actions n) lo hi F Defined) (imitating : Imitating (actions n) lo hi F)
    (shares : ∑ k ∈ actions n, p k = 1) {B : Bandit K} (bandit : IsBandit (actions n) lo hi B)
    {r : K} (hr : r ∈ actions n) :
    f (actions n) F p B r =
      p r * ∑ j ∈ actions n, p j * (if j = r then 0 else E (B j) fun x => E (B r) fun y => net F j x r y) := by
  have distinct := distinct_actions (K := K) n
  let copies (i j : K) : K := if i = j then 0 else E (B i) fun x => E (B j) fun y => F i x j y j
  have response : ∀ i ∈ actions n, ∀ j ∈ actions n, (E (B i) fun x => E (B j) fun y => F i x j y r) =
      (if i = r then 1 - copies r j else 0) + if j = r then copies i r else 0 := fun i hi j hj => by
    have each := (bandit i hi).congr fun x hx => (bandit j hj).congr fun y hy =>
      show F i x j y r = (if i = r then 1 else 0) + ((if j = r then 1 else 0) - if i = r then 1 else 0) * F i x j y j by
        have total := (valid i hi j hj x hx y hy).2.2
        have others := fun k hk => imitating i hi j hj k hk x hx y hy
        rw [sum_congr (v := fun k =>
            (if k = i then F i x j y i else 0) + if k = j then (if i = j then 0 else F i x j y j) else 0)
          (by grind), sum_add, sum_ite distinct hi, sum_ite distinct hj] at total
        have := others r hr; grind
    simp only [E_add, E_mul, (bandit i hi).const, (bandit j hj).const] at each
    rw [each]; clear each; simp only [copies]
    by_cases own : i = r <;> by_cases seen : j = r <;> simp [own, seen, eq_comm (a := r)] <;> grobner
  have inner : ∀ i ∈ actions n, p i * (∑ j ∈ actions n, p j * E (B i) fun x => E (B j) fun y => F i x j y r) =
      (if i = r then p r * (1 - ∑ j ∈ actions n, p j * copies r j) else 0) + p r * (p i * copies i r) := fun i hi => by
    rw [sum_congr (v := fun j =>
          (if i = r then 1 else 0) * (p j - p j * copies r j) + if j = r then p r * copies i r else 0)
      fun j hj => by rw [response i hi j hj]; grind, sum_add, sum_mul, sum_sub, shares, sum_ite distinct hr]
    grind
  have nets : ∀ j ∈ actions n, p j * (if j = r then 0 else E (B j) fun x => E (B r) fun y => net F j x r y) =
      p j * copies j r - p j * copies r j := fun j _ => by
    simp only [net, E_sub, copies]; rw [E_comm fun x y => F r y j x j]; grind
  rw [f, sum_congr inner, sum_add, sum_ite distinct hr, sum_mul, sum_congr nets, sum_sub]; grind

/-- No net flow is expected between two actions that are drawn alike, and a worse draw only adds to an outflow. -/
theorem favours {Better Shape} (lowers : Lowers lo hi Better Shape) (valid : Valid (actions n) lo hi F Defined)
    (imitating : Imitating (actions n) lo hi F) (nonneg : ∀ i ∈ actions n, p i ≥ 0) (shares : ∑ k ∈ actions n, p k = 1)
    (swapped : ∀ i ∈ actions n, ∀ j ∈ actions n, ∀ x, Between lo hi x → ∀ y, Between lo hi y → i ≠ j →
      net F i x j y = -net F i y j x)
    (shape : ∀ i ∈ actions n, ∀ j ∈ actions n, ∀ y, Between lo hi y → i ≠ j → Shape fun x => net F i x j y) :
    Favours Better (actions n) lo hi (f (actions n) F p) :=
  favours_of_each fun B bandit r hr dominant => by
    rw [f_eq valid imitating shares bandit hr]
    refine mul_nonneg (nonneg r hr) (sum_nonneg fun j hj => mul_nonneg (nonneg j hj) ?_)
    split
    next => grind
    next differ =>
      have best := bandit r hr
      have alike := best.congr fun x hx => best.congr fun y hy =>
        show net F j x r y = -1 * net F j y r x by rw [swapped j hj r hr x hx y hy differ]; grind
      simp only [E_mul] at alike
      rw [E_comm fun x y => net F j x r y] at alike ⊢
      have bounded (y : K) (hy : Between lo hi y) (x : K) (hx : Between lo hi x) : net F j x r y ≤ 1 := by
        have := (valid j hj r hr x hx y hy).2.le_one hr; have := (valid r hr j hj y hy x hx).2.1 j hj
        simp only [net]; grind
      have := best.le fun y hy =>
        lowers _ _ _ best (bandit j hj) (dominant j hj) (bounded y hy) (shape j hj r hr y hy differ)
      grind

end Symlearn.OneSample
