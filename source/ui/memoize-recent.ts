/**
Remembers a function's last few results, by the identity of its arguments. This pays because most
of a frame is the same as in the one before.
*/
export function memoizeRecent<Arguments extends readonly unknown[], Result>(
	make: (...inputs: Arguments) => Result,
	most = 1,
): (...inputs: Arguments) => Result {
	let kept: Array<{inputs: Arguments; result: Result}> = [];
	return (...inputs) => {
		const isSame = (others: Arguments) =>
			others.length === inputs.length && others.every((other, index) => other === inputs[index]);
		const entry = kept.find(each => isSame(each.inputs)) ?? {inputs, result: make(...inputs)};
		kept = [entry, ...kept.filter(each => each !== entry)].slice(0, most);
		return entry.result;
	};
}
