// Modules that come without types.

declare module 'gltf-validator' {
  interface Report {
    /** A severity of 0 is an error, and 1 is a warning. */
    issues: { messages: { severity: number }[] };
  }
  const validator: { validateBytes(bytes: Uint8Array): Promise<Report> };
  export default validator;
}

declare module 'molangjs/src/molang.js' {
  export default class Molang {
    parse(expression: string, variables: Record<string, number>): number;
  }
}
