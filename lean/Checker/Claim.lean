import Checker.Shape

/-! Takes a claim apart into inputs, assumptions and conclusion, so that it can be evaluated. -/

open Lean Meta

namespace Checker

/-- The body of a definition of the user's that states a proposition, applied as in `e`. -/
def unfoldStatement? (e : Expr) : MetaM (Option Expr) := do
  let .const name _ := e.getAppFn | return none
  let some (.defnInfo info) := (← getEnv).find? name | return none
  let unfolds := isUsers (← getEnv) name && info.type.getForallBody.isProp &&
    !(← isRecursiveDefinition name) && !(← isMatcher name)
  if unfolds then delta? e else return none

partial def exposed (e : Expr) : MetaM Expr := do
  match e.consumeMData.headBeta with
  | .letE _ _ value body _ => exposed (body.instantiate1 value)
  | e => (← unfoldStatement? e).elim (pure e) exposed

/-- Opens the leading `∀` and `→`. In `p → False` the claim is `¬p`: `p` is no assumption. -/
partial def withBinders {α : Type} (e : Expr) (k : Array Expr → Expr → MetaM α)
    (binders : Array Expr := #[]) : MetaM α := do
  match ← exposed e with
  | e@(.forallE name type body info) =>
    if body.consumeMData.isFalse then k binders e
    else withLocalDecl name info type fun x => withBinders (body.instantiate1 x) k (binders.push x)
  | conclusion => k binders conclusion

/-- The variables that a premise gives a value, such as `r` in `f x = .ok r` or `y` in `y ∈ r`. -/
def determinedBy (premise : Expr) : MetaM (Array Expr) := do
  let unless_ (source : Expr) (found : Array Expr) :=
    if found.all fun x => x.isFVar && !source.containsFVar x.fvarId! then found else #[]
  match_expr premise with
  | Membership.mem _ container _ items item =>
    return if (← whnfR container).isAppOf ``List then unless_ items #[item] else #[]
  | Eq _ left right =>
    match_expr right with
    | Except.error _ _ error => return unless_ left #[error]
    | Option.some _ value => return unless_ left #[value]
    | Except.ok _ _ result =>
      match_expr result with
      | Prod.mk _ _ a b => return if a == b then #[] else unless_ left #[a, b]
      | Option.some _ value => return unless_ left #[value]
      | _ => return unless_ left #[result]
    | _ => return unless_ right #[left]
  | _ => return #[]

/-- The inputs, and the other binders in an order that puts each just before what determines it. -/
def arrange (f : Expr) (binders : Array Expr) : MetaM (Array Expr × Array Expr) := do
  let premises ← binders.filterM (isProof ·)
  let mut determined := #[]
  let mut pending := #[]
  for premise in premises do
    let type ← inferType premise
    let found ← determinedBy type.consumeMData
    let own := if found.any fun x => x == f || determined.contains x then #[] else found
    determined := determined ++ own
    pending := pending.push (premise, type, own)
  let mut ordered := #[]
  for _ in premises do
    let ready := pending.findIdx? fun (_, type, own) => (determined ++ premises).all fun x =>
      !type.containsFVar x.fvarId! || own.contains x || ordered.contains x
    let some at_ := ready | return (binders.filter (!premises.contains ·), premises)
    let (premise, _, own) := pending[at_]!
    ordered := ordered ++ own ++ #[premise]
    pending := pending.eraseIdx! at_
  return (binders.filter (!ordered.contains ·), ordered)

/--
Where `e` says something: its assumptions hold, and the calls that it speaks of return. If `byArms`,
an arm of a `match` that is just `True` says nothing either.
-/
partial def engaged (f : Expr) (byArms : Bool) (e : Expr) : MetaM Expr := do
  let engaged := engaged f byArms
  let e ← exposed e
  if let .forallE name type body info := e then
    if body.consumeMData.isFalse then return mkConst ``True
    return ← withLocalDecl name info type fun x => do
      let rest ← engaged (body.instantiate1 x)
      if (← isProp type) && !rest.containsFVar x.fvarId! then return mkAnd type rest
      mkAppM ``Exists #[← mkLambdaFVars #[x] rest]
  if let some (a, b) := e.and? then
    let (a, b) := (← engaged a, ← engaged b)
    return if a.isTrue || b.isTrue then mkConst ``True else mkOr a b
  if let some found ← matchMatcherApp? e then
    let arms := found.alts.map (·.getLambdaBody.consumeMData)
    if arms.any (·.isTrue) && !arms.any (·.isFalse) then
      if let #[call] := found.discrs then
        if call.getAppFn == f then return ← mkEq (← mkAppM ``Except.isOk #[call]) (toExpr true)
      if byArms then
        let alts ← found.alts.mapM (lambdaTelescope · fun names arm => do
          mkLambdaFVars names (← if arm.consumeMData.isTrue then pure (mkConst ``False) else engaged arm))
        return { found with alts }.toExpr
  return mkConst ``True

partial def withoutTrue (e : Expr) : Expr := e.replace fun part =>
  part.and?.bind fun (a, b) => if b.isTrue then some (withoutTrue a) else none

/-- Lean checks the instance, so an evaluation means what the statement means. -/
def decidable? (statement : Expr) : MetaM (Option Expr) := do
  let unfolded ← transform statement fun part =>
    return (← unfoldStatement? part).elim .continue (.visit ·.headBeta)
  let unfolded ← zetaReduce unfolded
  let search (p : Expr) : MetaM Expr := synthInstance (.app (mkConst ``Decidable) p)
  let byParts : MetaM Expr := do
    let goal ← mkFreshExprMVar (Expr.app (mkConst ``Decidable) unfolded)
    let tactic ← ofExcept (Parser.runParserCategory (← getEnv) `tactic "decide_by_parts")
    let ([], _) ← Elab.runTactic goal.mvarId! tactic | failure
    instantiateMVars goal
  withCurrHeartbeats <| tryCatchRuntimeEx (handler := fun _ => pure none) <| observing? do
    let found ← search statement <|> search unfolded <|> byParts
    if found.hasSorry || found.hasMVar then failure
    return found

structure Input where
  name : String
  type : Expr
  /-- The parameter that this input is passed as, if it is. -/
  feeds : Option Nat

structure Analysis where
  inputs : Array Input
  /-- What a witness proves. -/
  witness : Expr
  /-- `fun f inputs =>` 0 where the claim says nothing, 1 where it holds, 2 where it is broken. -/
  evaluator : Option Expr
  /-- If false, the evaluator knows only the assumptions, and never answers 2. -/
  decides : Bool

def analyse (claim sig model : Expr) : MetaM Analysis :=
  withLocalDeclD `f sig fun f => withBinders (.app claim f) fun binders conclusion => do
    let (inputs, rest) ← arrange f binders
    let body ← mkForallFVars rest conclusion
    let mut says ← engaged f true body
    let mut says? ← decidable? says
    if says?.isNone then
      says ← engaged f false body
      says? ← decidable? says
    let holds? ← decidable? body
    let choose (p found yes no : Expr) := mkApp5 (mkConst ``ite [.one]) Nat.mkType p found yes no
    let evaluator ← says?.mapM fun found => do
      let verdict := holds?.elim (mkNatLit 1) (choose body · (mkNatLit 1) (mkNatLit 2))
      mkLambdaFVars (#[f] ++ inputs) (choose says found verdict (mkNatLit 0))
    let witness ← inputs.foldrM (init := withoutTrue says) fun x rest => do
      mkAppM ``Exists #[← mkLambdaFVars #[x] rest]
    let unfolded ← transform body fun part =>
      return (← unfoldStatement? part).elim .continue (.visit ·.headBeta)
    let inputs ← inputs.mapM fun x => do
      let call := unfolded.find? fun part => part.getAppFn == f && part.getAppArgs.contains x
      let name := (← x.fvarId!.getUserName).eraseMacroScopes.toString false
      return { name, type := ← inferType x, feeds := call.bind (·.getAppArgs.idxOf? x) }
    return { inputs, witness := witness.replaceFVar f model, evaluator, decides := holds?.isSome }

end Checker
