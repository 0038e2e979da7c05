import Lean

/-!
What a user's Lean file may say. Nothing here runs code while it is elaborated, or tells the
compiler to run something other than a definition. Syntax that a later Lean adds is refused until
it is listed.
-/

namespace Checker.Allowed

def words (text : String) : List String :=
  (text.replace "\n" " ").splitOn " " |>.filter (!·.isEmpty)

def within (prefix_ names : String) : List String := (words names).map (prefix_ ++ ·)

/-- Commands, and every part that a declaration may have. -/
def commands : List String :=
  within "Lean.Parser.Command." "
    abbrev attribute check classInductive classTk ctor declId declModifiers declSig declValEqns
    declValSimple declaration definition deriving derivingClass docComment end eoi eraseAttr example
    export extends grindPattern in include inductive instance moduleDoc mutual namedPrio namespace
    noncomputable nonrec omit open openHiding openOnly openRenaming openRenamingItem openScoped
    openSimple optDeclSig optDeriving print printAxioms private protected section sectionHeader
    set_option structCtor structExplicitBinder structFields structImplicitBinder structInstBinder
    structParent structSimpleBinder structure structureTk theorem universe variable
    whereStructInst" ++
  within "Lean.Parser.Termination." "decreasingBy suffix terminationBy" ++
  within "Lean.Parser." "commandSeal__ commandUnseal__"

/-- Attributes that have a syntax of their own. -/
def attributeSyntax : List String :=
  within "Lean.Parser.Attr." "ext grind grind! instance norm_cast simp simple specialize"

/-- Attributes that are a bare name. -/
def attributes : List String := words "
  always_inline cases_eliminator congr elab_as_elim expose implicit_reducible induction_eliminator
  inline instance_reducible irreducible match_pattern noinline reducible refl semireducible symm"

def derivable : List String := words "
  BEq DecidableEq Hashable Inhabited LawfulBEq Nonempty Ord ReflBEq Repr"

def options : List String := words "
  exponentiation.threshold grind.warning maxHeartbeats maxRecDepth synthInstance.maxHeartbeats
  synthInstance.maxSize"

/-- Options that may be turned off, but not on. -/
def optionsOff : List String := words "autoImplicit relaxedAutoImplicit"

def terms : List String :=
  within "" r"
    Array.«term__[:_]» Array.«term__[_:]» Array.«term__[_:_]» BitVec.«term__#__» Bool.«term_^^_»
    Lean.calc Lean.modCast Lean.«term_Matches_|» Lean.«term∀__,_» Lean.«term∃__,_»
    List.«term_<+:_» List.«term_<:+:_» List.«term_<:+_» Std.Legacy.Range.«term[:_:_]»
    Std.Legacy.Range.«term[:_]» Std.Legacy.Range.«term[_:_:_]» Std.Legacy.Range.«term[_:_]»
    Std.«term*...*» Std.«term*...<_» Std.«term*...=_» Std.«term*..._» Std.«term_...*»
    Std.«term_...<_» Std.«term_...=_» Std.«term_..._» Std.«term_<...*» Std.«term_<...<_»
    Std.«term_<...=_» Std.«term_<..._» Vector.«term#v[_,]» boolIfThenElse coeFunNotation
    coeNotation coeSortNotation rawNatLit term!_ termDepIfThenElse termIfLet termIfThenElse
    termS!_ termWithout_expected_type_ «term#[_,]» «term%[_|_]» «term-_» «termExists_,_» «term[_]»
    «term_!=_» «term_$__» «term_%_» «term_&&&_» «term_&&_» «term_*>_» «term_*_» «term_++_»
    «term_+_» «term_-_» «term_/_» «term_::_» «term_<$>_» «term_<&&>_» «term_<&>_» «term_<*>_»
    «term_<*_» «term_<->_» «term_<<<_» «term_<=<_» «term_<=_» «term_<_» «term_<|>_» «term_<|_»
    «term_<||>_» «term_=<<_» «term_==_» «term_=_» «term_>=>_» «term_>=_» «term_>>=_» «term_>>>_»
    «term_>>_» «term_>_» «term_\_» «term_^^^_» «term_^_» «term__[_]'_» «term__[_]_!» «term__[_]_?»
    «term__[_]» «term_|>_» «term_||_» «term_|||_» «term_×'__1» «term_×'_» «term_×__1» «term_×_»
    «term_•_» «term_⁻¹» «term_↔_» «term_∈_» «term_∉_» «term_∘_» «term_∣_» «term_∧_» «term_∨_»
    «term_∩_» «term_∪_» «term_≈_» «term_≍_» «term_≠_» «term_≤_» «term_≥_» «term_⊂_» «term_⊃_»
    «term_⊆_» «term_⊇_» «term_⊕'_» «term_⊕_» «term{_:_//_}» «term{_}» «term{}» «term~~~_» «term¬_»
    «termΣ'_,_» «termΣ_,_» «term‹_›» «term∃_,_» «term∅» Lean.«binderPred<_» Lean.«binderPred>_»
    Lean.«binderPred∈_» Lean.«binderPred∉_» Lean.«binderPred≠_» Lean.«binderPred≤_»
    Lean.«binderPred≥_» Lean.«binderPred⊂_» Lean.«binderPred⊃_» Lean.«binderPred⊆_»
    Lean.«binderPred⊇_» Lean.Parser.Priority.numPrio Lean.Parser.Syntax.addPrio
    Lean.Parser.Syntax.subPrio prioDefault prioHigh prioLow prioMid «prio(_)»" ++
  within "Lean.Parser.Term." r"
    anonymousCtor app arrow assert byTactic cdot char depArrow do dotIdent explicit explicitUniv
    forall fun have haveI hole ident inaccessible inferInstanceAs let letI let_fun letrec match
    namedPattern nestedAction nofun nomatch num open panic paren pipeProj proj prop scientific
    set_option show sorry sort str structInst subst suffices syntheticHole termFor termReturn
    termTry termUnless tuple type typeAscription typeOf unreachable structInstFieldDef
    structInstFieldEqns doAssert doBreak doContinue doExpr doFor doHave doIf doLet doLetArrow
    doLetElse doLetRec doMatch doNested doReassign doReassignArrow doRepeat doRepeatUntil doReturn
    doTry doUnless doWhile" ++
  within "Lean.Parser.Level." r"
    addLit hole ident imax max num paren"

def tactics : List String :=
  within "Py." "pyFor pyPaths pySimp pyWhile" ++
  within "" r"
    Array.tacticArray_get_dec Array.tacticArray_mem_dec Lean.Elab.Tactic.Ext.applyExtTheorem
    Lean.Elab.Tactic.Ext.ext Lean.Elab.Tactic.Ext.tacticExt1___ Lean.calcTactic Lean.cdot
    Lean.solveTactic List.tacticSizeOf_list_dec tacticClean_wf tacticDecreasing_tactic
    tacticDecreasing_trivial tacticDecreasing_trivial_pre_omega tacticDecreasing_with_
    tacticFunext___ tacticGet_elem_tactic tacticGet_elem_tactic_extensible
    tacticGet_elem_tactic_trivial tacticSimp_wf «tacticBy_cases_:_» Lean.convCalc_" ++
  within "Lean.Parser.Tactic.Conv." r"
    conv convTactic allGoals anyGoals arg case case' cbv change clear congr convApply_ convArgs
    convConvSeq convDone convErw__ convIntro___ convLeft convRepeat_ convRfl convRight convRw__
    convTrace_state convTry_ delta dsimp enter ext extractLets failIfSuccess first focus fun
    letToHave lhs liftLets nestedConv nestedTactic nestedTacticCore normCast paren pattern reduce
    rewrite rhs simp simpMatch skip unfold whnf zeta «convNext__=>_» «conv_<;>_» «conv·_»" ++
  within "Lean.Parser.Tactic." r"
    acNf0 acRfl allGoals anyGoals apply applyAssumption applyRfl applyRules assumption case case'
    cases cbv change classical clear clearValue congr constructor contradiction cutsat decide
    decide_cbv delta done dsimp dsimpAutoUnfold eqRefl exact exposeNames extractLets fail
    failIfSuccess falseOrByContra first focus funCases funInduction generalize grind
    grind_linarith grind_order grobner induction injection injections intro introMatch intros left
    letToHave letrec lia liftLets match nestedTactic normCast0 obtain omega open paren pushCast
    rcases refine refine' rename renameI repeat' repeat1' replace revert rewriteSeq right rintro
    rotateLeft rotateRight rwSeq set_option show simp simpAll simpAllAutoUnfold simpAutoUnfold
    simpa simpaUsingBang skip solveByElim specialize split subst substEqs substVars symm
    symmSaturate tacDepIfThenElse tacIfThenElse tacticAc_nf_ tacticAdmit tacticAnd_intros
    tacticApply_mod_cast_ tacticAssumption_mod_cast_ tacticBv_omega tacticErw___
    tacticExact_mod_cast_ tacticExfalso tacticHave' tacticHaveI__ tacticHave__
    tacticInfer_instance tacticIterate____ tacticLet'__ tacticLetI__ tacticLet__ tacticNofun
    tacticNorm_cast__ tacticRefine_lift'_ tacticRefine_lift_ tacticRepeat_ tacticRfl tacticRfl'
    tacticRw_mod_cast___ tacticRwa__ tacticSimpa!_ tacticSimpa!__1 tacticSorry tacticStop_
    tacticSuffices_ tacticTrivial tacticTry_ tacticUnhygienic_ traceState unfold unknown
    withImplicit
    withReducible withReducibleAndInstances withUnfoldingAll withUnfoldingNone «tacticExists_,,»
    «tacticNext_=>_» «tacticNomatch_,,» «tactic_<;>_» rcasesPat.clear rcasesPat.explicit
    rcasesPat.ignore rcasesPat.one rcasesPat.paren rcasesPat.tuple rintroPat.binder rintroPat.one" ++
  within "Lean.Parser.Tactic.Grind." r"
    ac allGoals anyGoals case cases casesNext done exposeNames fail failIfSuccess finish first
    focus grindAdmit grindExact_ grindRepeat_ grindTry_ have haveSilent instantiate lia linarith
    mbtc nestedTacticCore next paren renameI ring skip sorry use «grind_<;>_» «grind·_» grind_ref_
    grind_ref__1 «grind_ref__/__» grind_filter!_ grind_filter_ «grind_filter(_)»
    «grind_filterGen!=_» «grind_filterGen<=_» «grind_filterGen<_» «grind_filterGen=_»
    «grind_filterGen>=_» «grind_filterGen>_» «grind_filterGen≤_» «grind_filterGen≥_»
    «grind_filter_&&_» «grind_filter_||_»"

end Checker.Allowed
