<gendarme>
  <ruleset name="default">
    <rules include="*" from="Gendarme.Rules.Concurrency.dll" />
    <!-- A Lua boolean is a double that is exactly 0 or 1. The other three rules cannot follow the ??
         operator, or an object that is handed to its owner. -->
    <rules include="*" from="Gendarme.Rules.Correctness.dll"
      exclude="AvoidFloatingPointEqualityRule | CheckParametersNullityInVisibleMethodsRule | EnsureLocalDisposalRule | TypesWithDisposableFieldsShouldBeDisposableRule" />
    <!-- This rule also wants the line that finds a callback's context to be in its try block. -->
    <rules include="*" from="Gendarme.Rules.Interoperability.dll"
      exclude="DelegatesPassedToNativeCodeMustIncludeExceptionHandlingRule" />
  </ruleset>
</gendarme>
