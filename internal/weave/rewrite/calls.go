package rewrite

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/lagmon/lagmon/internal/report"
)

// calls hooks the calls in one function.
func (w *weaver) calls(fn *ast.FuncDecl, name string) {
	// Toolkits often copy a callback out of its field before they call it.
	copied := map[types.Object]*ast.SelectorExpr{}
	ast.PreorderStack(fn.Body, nil, func(n ast.Node, stack []ast.Node) bool {
		if assign, ok := n.(*ast.AssignStmt); ok && w.info != nil && len(assign.Lhs) == len(assign.Rhs) {
			for i, left := range assign.Lhs {
				if variable, ok := left.(*ast.Ident); ok {
					copied[w.info.ObjectOf(variable)], _ = assign.Rhs[i].(*ast.SelectorExpr)
				}
			}
		}
		call, ok := n.(*ast.CallExpr)
		if !ok {
			return true
		}
		stmt := wholeStatement(stack)
		if stmt != nil && w.namedCall(call, stmt, name) || w.info == nil || !isPlain(call.Fun) {
			return true
		}
		if begin := w.handler(call, name); begin != "" && stmt != nil {
			w.surround(stmt, Hook{Begin: begin})
		} else if w.rules.Callbacks != nil {
			w.callback(fn, call, stmt, stack[len(stack)-1], copied)
		}
		return true
	})
}

// wholeStatement returns the statement that consists of the call under stack,
// if other statements can go beside it.
func wholeStatement(stack []ast.Node) ast.Stmt {
	if len(stack) < 2 {
		return nil
	}
	var siblings []ast.Stmt
	switch block := stack[len(stack)-2].(type) {
	case *ast.BlockStmt:
		siblings = block.List
	case *ast.CaseClause:
		siblings = block.Body
	case *ast.CommClause:
		siblings = block.Body
	}
	switch stmt := stack[len(stack)-1].(type) {
	case *ast.ExprStmt, *ast.AssignStmt:
		if stmt := stmt.(ast.Stmt); slices.Contains(siblings, stmt) {
			return stmt
		}
	}
	return nil
}

// isPlain reports whether evaluating e a second time has no effect.
func isPlain(e ast.Expr) bool {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		return isPlain(selector.X)
	}
	_, ok := e.(*ast.Ident)
	return ok
}

func (w *weaver) namedCall(call *ast.CallExpr, stmt ast.Stmt, function string) bool {
	for _, rule := range w.rules.Calls {
		if rule.In == function && strings.HasSuffix("."+types.ExprString(call.Fun), "."+rule.Callee) {
			w.matched[rule.String()] = true
			w.surround(stmt, w.expand(rule.Hook, function))
			return true
		}
	}
	return false
}

// handler returns the hook for a call of one of the rules' interface methods.
func (w *weaver) handler(call *ast.CallExpr, function string) (begin string) {
	selector, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || !slices.Contains(w.rules.Handlers, selector.Sel.Name) || w.info.Selections[selector] == nil {
		return ""
	}
	receiver := w.info.Selections[selector].Recv()
	methods, ok := receiver.Underlying().(*types.Interface)
	if _, generic := receiver.(*types.TypeParam); !ok || generic {
		return ""
	}
	w.matched["call of "+selector.Sel.Name] = true
	// go/types orders methods as the compiler does in a method table.
	slot := slices.IndexFunc(slices.Collect(methods.Methods()), func(m *types.Func) bool { return m.Name() == selector.Sel.Name })
	site := w.site(Site{Role: report.RoleHandler, Name: selector.Sel.Name}, function, "")
	return fmt.Sprintf("lagmonBegin(%s, lagmonMethod(%s, %d), %[2]s)", site, types.ExprString(selector.X), slot)
}

// callback hooks a call if it goes through a function value.
func (w *weaver) callback(fn *ast.FuncDecl, call *ast.CallExpr, stmt ast.Stmt, parent ast.Node, copied map[types.Object]*ast.SelectorExpr) {
	field, _ := call.Fun.(*ast.SelectorExpr)
	callee, _ := call.Fun.(*ast.Ident)
	if field != nil {
		callee = field.Sel
	}
	variable, ok := w.info.Uses[callee].(*types.Var)
	if !ok {
		return
	}
	signature, ok := variable.Type().Underlying().(*types.Signature)
	if !ok {
		return
	}
	field = cmp.Or(field, copied[variable])

	begin := func() string {
		static, dynamic := w.owner(fn, field, call)
		site := w.site(Site{Role: report.RoleListener, Name: "callback"}, nameOf(fn), static)
		return fmt.Sprintf("lagmonBegin(%s, lagmonCode(%s), %s)", site, types.ExprString(call.Fun), dynamic)
	}
	switch parent.(type) {
	case *ast.GoStmt, *ast.DeferStmt:
	default:
		results := signature.Results().Len()
		if results == 0 && stmt != nil {
			w.surround(stmt, Hook{Begin: begin()})
		} else if results == 1 && field != nil && slices.Contains(w.rules.Callbacks.Queries, field.Sel.Name) {
			w.insert(call.Pos(), "lagmonAfter("+begin()+", ")
			w.insert(call.End(), ")")
		}
	}
}

// owner returns the type that holds a callback and, where that is the calling
// method's receiver, an expression for it, which may turn out to be a custom widget.
func (w *weaver) owner(fn *ast.FuncDecl, field *ast.SelectorExpr, at ast.Node) (static, dynamic string) {
	var receiver types.Object
	if fn.Recv != nil && len(fn.Recv.List[0].Names) == 1 {
		receiver = w.info.Defs[fn.Recv.List[0].Names[0]]
	}
	var holder types.Type
	switch {
	case field != nil && w.info.Selections[field] != nil:
		holder = w.info.TypeOf(field.X)
	case receiver != nil:
		holder = receiver.Type()
	default:
		return "", "nil"
	}
	static = types.TypeString(holder, (*types.Package).Name)
	if _, pointer := holder.(*types.Pointer); !pointer || receiver == nil || !types.Identical(holder, receiver.Type()) {
		return static, "nil"
	}
	if _, visible := receiver.Pkg().Scope().Innermost(at.Pos()).LookupParent(receiver.Name(), at.Pos()); visible != receiver {
		return static, "nil"
	}
	return static, strings.ReplaceAll(cmp.Or(w.rules.Callbacks.Owner, "$receiver"), "$receiver", receiver.Name())
}
