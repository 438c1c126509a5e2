import Imitation
import Sums
/-! ## Imitation with two samples: the "if" half of Schlag's Theorem 1 -/
namespace Symlearn.TwoSamples
open scoped Classical
variable {K : Type} [OrderedField K] {n : Nat} {lo hi i j k : K} {B : Bandit K}
variable {F : K → K → K → K → K → K → K → K} {Defined : K → K → K → K → K → K → K → Prop}

/-- For all payoffs of three members. -/
def Always (lo hi : K) (P : K → K → K → Prop) : Prop :=
  ∀ x, Between lo hi x → ∀ y, Between lo hi y → ∀ z, Between lo hi z → P x y z

/-- Validity, from the obligations that symlearn proves. -/
theorem valid
    (each : ∀ i ∈ actions n, ∀ j ∈ actions n, ∀ k ∈ actions n, ∀ r ∈ actions n,
      Always lo hi fun x y z => Defined i x j y k z r ∧ F i x j y k z r ≥ 0)
    (total : ∀ i ∈ actions n, ∀ j ∈ actions n, ∀ k ∈ actions n,
      Always lo hi fun x y z => ∑ r ∈ actions n, F i x j y k z r = 1) :
    Valid (actions n) lo hi F Defined := fun i hi j hj k hk x hx y hy z hz =>
  ⟨fun r hr => (each i hi j hj k hk r hr x hx y hy z hz).1, fun r hr => (each i hi j hj k hk r hr x hx y hy z hz).2,
    total i hi j hj k hk x hx y hy z hz⟩

/-- The net flow out of i, when each member of a triple samples the other two. -/
def net (F : K → K → K → K → K → K → K → K) (i x j y k z : K) : K :=
  1 - F i x j y k z i - F j y i x k z i - F k z i x j y i

def Unordered (A : List K) (lo hi : K) (F : K → K → K → K → K → K → K → K) : Prop :=
  ∀ i ∈ A, ∀ j ∈ A, ∀ k ∈ A, ∀ r ∈ A, Always lo hi fun x y z => F i x j y k z r = F i x k z j y r

def E3 (B : Bandit K) (i j k : K) (h : K → K → K → K) : K := E (B i) fun x => E (B j) fun y => E (B k) (h x y)

theorem E3_rotate (h : K → K → K → K) : E3 B i j k h = E3 B j k i fun y z x => h x y z := by
  simp only [E3]; rw [E_comm]; congr 1; funext y; exact E_comm _

theorem E3_add (h h' : K → K → K → K) :
    E3 B i j k (fun x y z => h x y z + h' x y z) = E3 B i j k h + E3 B i j k h' := by
  simp only [E3, E_add]

/-- The improvement of one member, at given payoffs. -/
def own (A : List K) (F : K → K → K → K → K → K → K → K) (π : K → K) (i x j y k z : K) : K :=
  ∑ r ∈ A, F i x j y k z r * (π r - π i)

def together (A : List K) (F : K → K → K → K → K → K → K → K) (B : Bandit K) (i j k : K) : K :=
  gain A F B i j k + gain A F B j k i + gain A F B k i j

/-- Each of the three terms has the expectation of a rate, times the square of a gap between two means. -/
theorem together_nonneg (bandit : IsBandit (actions n) lo hi B) (hi' : i ∈ actions n) (hj : j ∈ actions n)
    (hk : k ∈ actions n) (ρ : K → K) (nonneg : ∀ y, Between lo hi y → 0 ≤ ρ y)
    (form : Always lo hi fun x y z =>
      own (actions n) F (mean B) i x j y k z + own (actions n) F (mean B) j y k z i x +
        own (actions n) F (mean B) k z i x j y =
      ρ z * ((y - x) * ((mean B j - mean B i) / 2)) + ρ x * ((z - y) * ((mean B k - mean B j) / 2)) +
      ρ y * ((x - z) * ((mean B i - mean B k) / 2))) : 0 ≤ together (actions n) F B i j k := by
  have term {a b c : K} (ha : a ∈ actions n) (hb : b ∈ actions n) (hc : c ∈ actions n) :
      0 ≤ E3 B a b c fun x y z => ρ z * ((y - x) * ((mean B b - mean B a) / 2)) := by
    simp only [E3, E_mul_right, E_mul, bandit.gap ha hb]
    exact mul_nonneg ((bandit c hc).nonneg nonneg) (by have := square_nonneg (mean B b - mean B a); grind)
  have whole : E3 B i j k _ = E3 B i j k _ := (bandit i hi').congr fun x hx => (bandit j hj).congr fun y hy =>
    (bandit k hk).congr fun z hz => form x hx y hy z hz
  simp only [E3_add] at whole
  have first := term hi' hj hk; have second := term hj hk hi'; have third := term hk hi' hj
  rw [E3_rotate, E3_rotate] at second; rw [E3_rotate] at third
  show 0 ≤ E3 B i j k (own _ F _ i · j · k ·) + E3 B j k i (own _ F _ j · k · i ·) + E3 B k i j (own _ F _ k · i · j ·)
  rw [E3_rotate (i := j), E3_rotate (i := k), E3_rotate (i := k), whole]; grind

section
variable (valid : Valid (actions n) lo hi F Defined) (imitating : Imitating (actions n) lo hi F)
include imitating in
/-- Only the triple's own actions can be played tomorrow. -/
theorem over_observed (hi' : i ∈ actions n) (hj : j ∈ actions n) (hk : k ∈ actions n) (w : K → K) :
    Always lo hi fun x y z => ∑ r ∈ actions n, F i x j y k z r * w r = F i x j y k z i * w i +
      (if j = i then 0 else F i x j y k z j * w j) + if k = i ∨ k = j then 0 else F i x j y k z k * w k := by
  intro x hx y hy z hz
  have distinct := distinct_actions (K := K) n
  rw [← sum_ite distinct hi' (_ * w i), ← sum_ite distinct hj (if j = i then _ else _),
    ← sum_ite distinct hk (if k = i ∨ k = j then _ else _), ← sum_add, ← sum_add]
  exact sum_congr fun r hr => by have := imitating i hi' j hj k hk r hr x hx y hy z hz; grind

include valid imitating
/-- What one member gains, and that her probabilities sum to 1, in her triple's actions alone. -/
theorem member_facts (π : K → K) (hi' : i ∈ actions n) (hj : j ∈ actions n) (hk : k ∈ actions n) :
    Always lo hi fun x y z =>
    own (actions n) F π i x j y k z =
      F i x j y k z j * (π j - π i) + (if k = j then 0 else F i x j y k z k * (π k - π i)) ∧
    F i x j y k z i + (if j = i then 0 else F i x j y k z j) + (if k = i ∨ k = j then 0 else F i x j y k z k) = 1 := by
  intro x hx y hy z hz
  have gains := over_observed imitating hi' hj hk (fun r => π r - π i) x hx y hy z hz
  have total := over_observed imitating hi' hj hk (fun _ => 1) x hx y hy z hz
  have := (valid i hi' j hj k hk x hx y hy z hz).2.2
  simp only [Lean.Grind.Semiring.mul_one] at total
  exact ⟨by rw [own, gains]; grind, by rw [← total]; exact this⟩

/-- Theorem 1, "if": a rule that imitates is improving if its net flows have the form (1), with rates ≥ 0. -/
theorem theorem1 {rate : K → K → K → K → K} (unordered : Unordered (actions n) lo hi F)
    (form_two : ∀ i ∈ actions n, ∀ j ∈ actions n, Always lo hi fun x y z => i ≠ j →
      net F i x j y j z = (rate i j j z * (y - x) + rate i j j y * (z - x)) / 2)
    (nonneg_two : ∀ i ∈ actions n, ∀ j ∈ actions n, ∀ y, Between lo hi y → i ≠ j → rate i j j y ≥ 0)
    (form_three : ∀ i ∈ actions n, ∀ j ∈ actions n, ∀ k ∈ actions n, Always lo hi fun x y z => i ≠ j ∧ j ≠ k ∧ k ≠ i →
      net F i x j y k z = (rate i j k z * (y - x) + rate i j k y * (z - x)) / 2)
    (one_rate : ∀ i ∈ actions n, ∀ j ∈ actions n, ∀ k ∈ actions n, ∀ y, Between lo hi y → i ≠ j ∧ j ≠ k ∧ k ≠ i →
      rate i j k y = rate j i k y)
    (nonneg_three : ∀ i ∈ actions n, ∀ j ∈ actions n, ∀ k ∈ actions n, ∀ y, Between lo hi y → i ≠ j ∧ j ≠ k ∧ k ≠ i →
      rate i j k y ≥ 0) : Improving (actions n) lo hi F := by
  intro m meeting B bandit
  have facts {i j k : K} := member_facts (i := i) (j := j) (k := k) valid imitating (mean B)
  have on_one {i : K} (hi' : i ∈ actions n) : 0 ≤ together (actions n) F B i i i :=
    together_nonneg bandit hi' hi' hi' (fun _ => 0) (by grind) fun x hx y hy z hz => by
      simp only [(facts hi' hi' hi' x hx y hy z hz).1, (facts hi' hi' hi' y hy z hz x hx).1,
        (facts hi' hi' hi' z hz x hx y hy).1]; grind
  have on_two {i j : K} (hi' : i ∈ actions n) (hj : j ∈ actions n) (differ : i ≠ j) :
      0 ≤ together (actions n) F B i j j :=
    together_nonneg bandit hi' hj hj (rate i j j) (fun y hy => nonneg_two i hi' j hj y hy differ)
      fun x hx y hy z hz => by
      have ⟨first, total⟩ := facts hi' hj hj x hx y hy z hz
      have form := form_two i hi' j hj x hx y hy z hz differ
      have order := unordered j hj j hj i hi' i hi' y hy z hz x hx
      simp only [first, (facts hj hj hi' y hy z hz x hx).1, (facts hj hi' hj z hz x hx y hy).1]
      simp only [net, differ, differ.symm, if_true, if_false, or_true] at form total ⊢; grind
  have on_three {i j k : K} (hi' : i ∈ actions n) (hj : j ∈ actions n) (hk : k ∈ actions n) (ij : i ≠ j) (jk : j ≠ k)
      (ki : k ≠ i) : 0 ≤ together (actions n) F B i j k :=
    together_nonneg bandit hi' hj hk (rate i j k) (fun y hy => nonneg_three i hi' j hj k hk y hy ⟨ij, jk, ki⟩)
      fun x hx y hy z hz => by
      have ⟨first, total⟩ := facts hi' hj hk x hx y hy z hz
      have ⟨second, total'⟩ := facts hj hk hi' y hy z hz x hx
      have ⟨third, total''⟩ := facts hk hi' hj z hz x hx y hy
      have out_of_i := form_three i hi' j hj k hk x hx y hy z hz ⟨ij, jk, ki⟩
      have out_of_j := form_three j hj i hi' k hk y hy x hx z hz ⟨ij.symm, ki.symm, jk.symm⟩
      rw [← one_rate i hi' j hj k hk z hz ⟨ij, jk, ki⟩, ← one_rate i hi' j hj k hk x hx ⟨ij, jk, ki⟩] at out_of_j
      have := unordered j hj k hk i hi' i hi' y hy z hz x hx
      have := unordered j hj k hk i hi' j hj y hy z hz x hx
      have := unordered k hk j hj i hi' j hj z hz y hy x hx
      simp only [first, second, third]
      simp only [net, ij, jk, ki, ij.symm, jk.symm, ki.symm, if_false, or_self]
        at out_of_i out_of_j total total' total'' ⊢
      grind
  have each : ∀ i ∈ actions n, ∀ j ∈ actions n, ∀ k ∈ actions n, 0 ≤ together (actions n) F B i j k := by
    intro i hi' j hj k hk
    have rotated (i j k : K) : together (actions n) F B i j k = together (actions n) F B j k i := by
      simp only [together]; grind
    by_cases ij : i = j <;> by_cases jk : j = k
    · subst ij jk; exact on_one hi'
    · subst ij; exact rotated k i i ▸ on_two hk hi' (Ne.symm jk)
    · subst jk; exact on_two hi' hj ij
    · by_cases ki : k = i
      · subst ki; exact (rotated k j k).symm ▸ on_two hj hk jk
      · exact on_three hi' hj hk ij jk ki
  -- Each member of a triple is as likely as another to be the one who is picked.
  have rotate (w : K → K → K → K) : ∑ i ∈ actions n, ∑ j ∈ actions n, ∑ k ∈ actions n, w j k i =
      ∑ i ∈ actions n, ∑ j ∈ actions n, ∑ k ∈ actions n, w i j k := by
    rw [sum_comm]; exact sum_congr fun _ _ => sum_comm _
  have total := sum_nonneg fun i hi' => sum_nonneg fun j hj => sum_nonneg fun k hk =>
    show 0 ≤ m i j k * gain (actions n) F B i j k + m j k i * gain (actions n) F B j k i +
      m k i j * gain (actions n) F B k i j by
      have := mul_nonneg (meeting i hi' j hj k hk).1 (each i hi' j hj k hk)
      rwa [(meeting j hj k hk i hi').2.2, (meeting k hk i hi' j hj).2.1, ← (meeting i hi' j hj k hk).2.1,
        ← (meeting i hi' j hj k hk).2.2, ← Lean.Grind.Semiring.left_distrib, ← Lean.Grind.Semiring.left_distrib]
  simp only [sum_add] at total
  rw [rotate fun i j k => m i j k * gain (actions n) F B i j k,
    ← rotate fun i j k => m k i j * gain (actions n) F B k i j] at total
  grind
end

end Symlearn.TwoSamples
