import type {Float} from '../values.js';

export type ArithmeticOperator = '+' | '-' | '*' | '/' | '//' | '%' | '**';
export type ComparisonOperator = '==' | '!=' | '<' | '<=' | '>' | '>=' | 'in' | 'not in';

/** `name` is a keyword, or `*` or `**` for an argument that is spread. */
export type Argument = {readonly name?: string; readonly value: Expression};

export type PluginCall = {
	readonly kind: 'filter' | 'test';
	readonly name: string;
	readonly subject: Expression;
	readonly args: readonly Argument[];
};

export type Expression =
	| {readonly kind: 'constant'; readonly value: null | boolean | number | bigint | string | Float}
	| {readonly kind: 'name'; readonly name: string}
	| {readonly kind: 'list' | 'tuple' | 'concat'; readonly items: readonly Expression[]}
	| {readonly kind: 'dict'; readonly entries: ReadonlyArray<readonly [Expression, Expression]>}
	| {readonly kind: 'attribute'; readonly subject: Expression; readonly name: string}
	| {readonly kind: 'item'; readonly subject: Expression; readonly key: Expression}
	| {readonly kind: 'slice'; readonly subject: Expression; readonly bounds: readonly Expression[]}
	| {readonly kind: 'call'; readonly subject: Expression; readonly args: readonly Argument[]}
	| PluginCall
	| {readonly kind: 'not' | 'negative' | 'positive'; readonly operand: Expression}
	| {readonly kind: 'and' | 'or'; readonly left: Expression; readonly right: Expression}
	| {
			readonly kind: 'arithmetic';
			readonly operator: ArithmeticOperator;
			readonly left: Expression;
			readonly right: Expression;
	  }
	| {
			readonly kind: 'comparison';
			readonly operator: ComparisonOperator;
			readonly left: Expression;
			readonly right: Expression;
	  }
	| {
			readonly kind: 'conditional';
			readonly test: Expression;
			readonly consequent: Expression;
			readonly alternative?: Expression;
	  }
	/** What a `set` or `filter` block prints. */
	| {readonly kind: 'capture'; readonly body: Body}
	| {
			readonly kind: 'macro';
			readonly name: string;
			readonly parameters: readonly Parameter[];
			readonly body: Body;
	  };

export type Parameter = {readonly name: string; readonly fallback?: Expression};

export type Statement =
	| {readonly kind: 'text'; readonly text: string}
	| {readonly kind: 'print'; readonly value: Expression}
	| {readonly kind: 'if'; readonly test: Expression; readonly body: Body; readonly otherwise: Body}
	| {
			readonly kind: 'for';
			readonly target: Expression;
			readonly items: Expression;
			readonly filter?: Expression;
			readonly isRecursive: boolean;
			readonly body: Body;
			readonly otherwise: Body;
	  }
	| {readonly kind: 'set'; readonly target: Expression; readonly value: Expression}
	| {readonly kind: 'block'; readonly body: Body}
	/** An include, import or extends. */
	| {readonly kind: 'load'; readonly tag: string};

export type Body = readonly Statement[];

export type SyntaxNode<Kind extends (Expression | Statement)['kind']> = (Expression | Statement) & {
	readonly kind: Kind;
};

/** Every node in a tree, parents first. */
export function nodesIn(
	tree: unknown,
	found: Array<Expression | Statement> = [],
): Array<Expression | Statement> {
	if (typeof tree === 'object' && tree !== null) {
		if ('kind' in tree) {
			found.push(tree as Expression | Statement);
		}

		for (const child of Object.values(tree)) {
			nodesIn(child, found);
		}
	}

	return found;
}
