mod arithmetic;
mod definition;
mod notation;
