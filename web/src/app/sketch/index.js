export async function sketchPage() {}

export async function classPage() {}
