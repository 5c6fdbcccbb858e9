// `npm run reference`: writes docs/reference/ from the doc comments. It fails if a public name or an
// option has no comment. CI runs it, and then fails if the committed pages differ.
import { join } from "node:path";
import { installDependencies } from "./dependencies.js";
import { ENTRY_FILES, ENTRY_NAMES } from "./package/entries.js";
import { fail, root } from "./run.js";

installDependencies();
const { Application, Converter, OptionDefaults, ReflectionKind, TypeScript } =
  await import("typedoc");
const { SyntaxKind } = TypeScript;

/** @type {import("typedoc").TypeDocOptions & import("typedoc-plugin-markdown").PluginOptions} */
const options = {
  plugin: ["typedoc-plugin-markdown"],
  entryPoints: ENTRY_FILES.map((path) => join(root, "js", path.replace(/js$/, "ts"))),
  tsconfig: join(root, "js/tsconfig.json"),
  out: join(root, "docs/reference"),
  name: "Reference",
  readme: "none",
  // Types are checked by `npm run lint`.
  skipErrorChecking: true,
  disableSources: true,
  excludeInternal: true,
  excludeExternals: true,
  validation: { notDocumented: true, notExported: false, invalidLink: true },
  requiredToBeDocumented: ["Class", "Function", "Interface", "Method", "TypeAlias", "Variable"],
  // The comments that Protobuf-ES generates have this tag.
  blockTags: [...OptionDefaults.blockTags, "@generated"],
  logLevel: "Warn",
  router: "module",
  flattenOutputFiles: true,
  hidePageHeader: true,
  hideBreadcrumbs: true,
  useCodeBlocks: true,
  expandParameters: true,
  parametersFormat: "table",
  propertiesFormat: "table",
  interfacePropertiesFormat: "table",
  classPropertiesFormat: "table",
  typeAliasPropertiesFormat: "table",
  typeDeclarationFormat: "table",
  tableColumnSettings: { hideInherited: true, hideOverrides: true, hideModifiers: true },
  sort: ["alphabetical"],
  groupOrder: ["Functions", "Classes", "Variables", "*"],
};

const app = await Application.bootstrapWithPlugins(options);
// A page has the name by which its entry point is imported.
app.converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
  for (const page of project.getChildrenByKind(ReflectionKind.Module)) {
    page.name = ENTRY_NAMES[ENTRY_FILES.indexOf(`entry/${page.name}.js`)] ?? page.name;
  }
});
// A signature shows its types as the source writes them. TypeDoc would spell out every dtype.
app.converter.on(Converter.EVENT_CREATE_SIGNATURE, (context, signature, declaration) => {
  if (!declaration || !("parameters" in declaration) || !signature.parent.isDeclaration()) return;
  const scope = context.withScope(signature);
  /** @param {import("typescript").TypeNode | undefined} node */
  const written = (node) => node && app.converter.convertType(scope, node);
  if (declaration.type?.kind === SyntaxKind.TypeReference)
    signature.type = written(declaration.type);
  signature.typeParameters?.forEach((parameter, i) => {
    const source = declaration.typeParameters?.[i];
    if (source?.kind !== SyntaxKind.TypeParameter) return;
    parameter.type = written(source.constraint);
    parameter.default = written(source.default);
  });
});
const project = (await app.convert()) ?? fail("TypeDoc could not read the sources.");
app.validate(project);
for (const member of project.getReflectionsByKind(ReflectionKind.Property)) {
  if (member.parent?.name.endsWith("Options") && !member.hasComment())
    app.logger.warn(`The option ${member.getFriendlyFullName()} has no comment.`);
}
await app.generateOutputs(project);
if (app.logger.hasErrors() || app.logger.hasWarnings()) fail("Mend the doc comments named above.");
