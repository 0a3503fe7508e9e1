// A plug-in that keeps clang-tidy's checks from walking through system headers. clang-tidy 14
// spends most of its time there, and then discards what it has found.
#include <clang-tidy/ClangTidyCheck.h>
#include <clang-tidy/ClangTidyModule.h>
#include <clang-tidy/ClangTidyModuleRegistry.h>

namespace {

using namespace clang;
using ast_matchers::MatchFinder;

class SkipSystemHeaders final : public tidy::ClangTidyCheck {
public:
    using ClangTidyCheck::ClangTidyCheck;

    void registerMatchers(MatchFinder* finder) override {
        finder_ = finder;
        finder->addMatcher(ast_matchers::decl().bind("decl"), this);
    }

    /// The walk visits the translation unit, and then copies the scope, once.
    void check(const MatchFinder::MatchResult& result) override {
        ASTContext& context = *result.Context;
        if (isa<TranslationUnitDecl>(result.Nodes.getNodeAs<Decl>("decl"))) {
            context.setTraversalScope(own_declarations(context));
            narrowed_ = true;
        } else if (narrowed_) {
            // So a check that follows a call into a library still finds its way there.
            narrowed_ = false;
            context.setTraversalScope({context.getTranslationUnitDecl()});
            show_system_classes(*context.getTranslationUnitDecl(), context);
        }
    }

private:
    static bool in_system_header(const Decl& decl, const ASTContext& context) {
        return decl.getLocation().isValid() &&
               context.getSourceManager().isInSystemHeader(decl.getLocation());
    }

    static std::vector<Decl*> own_declarations(const ASTContext& context) {
        std::vector<Decl*> own;
        for (Decl* decl : context.getTranslationUnitDecl()->decls()) {
            if (!in_system_header(*decl, context)) {
                own.push_back(decl);
            }
        }
        return own;
    }

    /// bugprone-forward-declaration-namespace compares our classes' names with the libraries'.
    void show_system_classes(const DeclContext& scope, ASTContext& context) const {
        for (const Decl* decl : scope.decls()) {
            if (isa<NamespaceDecl, LinkageSpecDecl>(decl)) {
                show_system_classes(*cast<DeclContext>(decl), context);
            } else if (isa<CXXRecordDecl>(decl) && in_system_header(*decl, context)) {
                finder_->match(*decl, context);
            }
        }
    }

    MatchFinder* finder_ = nullptr;
    bool narrowed_ = false;
};

struct Module final : tidy::ClangTidyModule {
    void addCheckFactories(tidy::ClangTidyCheckFactories& factories) override {
        factories.registerCheck<SkipSystemHeaders>("cubenoc-skip-system-headers");
    }
};

const tidy::ClangTidyModuleRegistry::Add<Module> kModule("cubenoc", "Skips system headers");

}  // namespace
